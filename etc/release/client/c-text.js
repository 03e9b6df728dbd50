// Edits to C source as text. They rely on what all of these sources do: a declaration at file scope
// starts in the first column, and nothing inside a function does. The compiler finds any miss.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const LITERAL = String.raw`"(?:\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;

/** From the start of a declaration to its name, which is followed by one of `[ = ; (`. Not `(*name)(`. */
const DECLARATION = new RegExp(
    String.raw`(?<=(?:^|[;}]|\*/|\n[ \t]*#(?:.*\\\n)*.*[^\\\n])\s*\n)` +
        String.raw`([A-Za-z_][\w\s*]*?[\s*])(\w+)(?=\s*(?:[[=;]|\((?!\s*(?:\w+\s*)?\*\s*\w+\)\s*\()))`,
    "g",
);

/** @param {string} path */
export function read(path) {
    return readFileSync(path, "utf8").replaceAll("\r\n", "\n");
}

/** @param {string} text */
export function withoutComments(text) {
    return text
        .replace(
            new RegExp(String.raw`(${LITERAL})|/\*[^]*?\*/|//.*`, "g"),
            (_, kept) => kept ?? " ",
        )
        .replace(/[ \t]+$/gm, "")
        .replace(/\n{3,}/g, "\n\n");
}

/**
 * A file with each header that it names in its place, the first time, and left out after that.
 * @param {string} path
 * @param {object} context
 * @param {string[]} context.folders Where to look, after the file's own.
 * @param {Set<string>} context.seen Paths that are in already.
 * @param {RegExp} context.dropped The names of headers to leave out.
 * @param {(text: string) => string} context.edit
 * @returns {string}
 */
export function withHeaders(path, context) {
    if (context.seen.has(path)) return "";
    context.seen.add(path);
    const text = context.edit(read(path));
    return text.replace(/^[ \t]*#\s*include\s*["<](.+?)[">].*\n/gm, (line, name) => {
        if (context.dropped.test(name)) return "";
        const folders = line.includes('"') ? [dirname(path), ...context.folders] : context.folders;
        const header = folders.map((folder) => join(folder, name)).find(existsSync);
        return header ? `${withHeaders(header, context)}\n` : line;
    });
}

/**
 * Gives internal linkage to every function and variable.
 * @param {string} text
 * @param {(name: string) => boolean} isExported
 */
export function madeStatic(text, isExported = () => false) {
    /** @param {number} at The word may come some lines before, with conditions in between. */
    const followsStatic = (at) =>
        /^static\n#[^;{]*$(?![^])/m.test(text.slice(Math.max(0, at - 400), at));
    return text.replace(DECLARATION, (all, head, name, at) =>
        isExported(name) ||
        followsStatic(at) ||
        /\b(static|typedef|local|\w+_STATIC)\b|INLINE|^(struct|union|enum)\s+$/.test(head)
            ? all
            : `static ${head.replace(/^extern\s+/, "")}${name}`,
    );
}

/**
 * The functions, variables, types and enumerators.
 * @param {string} text
 */
export function declaredNames(text) {
    const code = text.replace(/^[ \t]*#(.*\\\n)*.*/gm, "#directive");
    /** @type {(pattern: RegExp, within?: string) => string[]} */
    const found = (pattern, within = code) =>
        [...within.matchAll(pattern)].map((m) => m[m.length - 1]);
    return new Set([
        ...found(DECLARATION),
        ...found(/^(?:typedef )?(?:struct|union|enum) (\w+)\s*\{/gm),
        ...found(/^\} (\w+);/gm),
        ...found(/\benum\b[\w\s]*(\{[^}]*)/g).flatMap((body) => found(/[{,]\s*(\w+)/g, body)),
    ]);
}

/**
 * @param {string} text
 * @param {(name: string) => string} rename Is given every word outside literals and `#include`.
 */
export function renamed(text, rename) {
    const pattern = new RegExp(String.raw`${LITERAL}|#\s*include.*|(\w+)`, "g");
    return text.replace(pattern, (all, name) => (name ? rename(name) : all));
}

/**
 * Keeps the macros that a text defines from reaching what follows it.
 * @param {string} text
 */
export function withLocalMacros(text) {
    const names = new Set([...text.matchAll(/^[ \t]*#\s*define\s+(\w+)/gm)].map((m) => m[1]));
    /** @param {string} verb */
    const pragmas = (verb) =>
        [...names].map((name) => `#pragma ${verb}_macro("${name}")\n`).join("");
    return `${pragmas("push")}${text}\n${pragmas("pop")}`;
}

/**
 * C23 has no old-style function definitions.
 * @param {string} text
 */
export function withPrototypes(text) {
    return text.replace(/^(\w.*)\([\w,\s]*\)\n((?:[ \t]*\w[^;{}()]*;\n)+)\{/gm, (_, head, list) => {
        const parameters = list.trim().slice(0, -1).replaceAll(";", ",");
        return `${head}(${parameters})\n{`;
    });
}
