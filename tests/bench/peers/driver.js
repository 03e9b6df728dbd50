// What the benchmark asks of a peer: node PEER.js build|watch ART WORK
//
// Both modes build ART into WORK/out. `watch` then prints "ready" and reads the paths of saved
// files, one a line. For each it prints "done" once the new atlas is on disk, and then "fetch N":
// the size of the files of scale 1 whose content changed.
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";

/**
 * @typedef {object} Peer
 * @property {() => Promise<void>} build
 * @property {() => Promise<void>} watch Builds, and stays ready for saves.
 * @property {(file: string) => Promise<void>} saved Settles when the output shows the save.
 */

export const PAGE_SIDE = 2048;
export const SCALES = [1, 0.5, 0.25];

const mode = process.argv[2];
export const [art, work] = process.argv.slice(3).map((folder) => path.resolve(folder));
export const out = path.join(work, "out");

/** @param {string} folder */
export function filesBelow(folder) {
    return readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((name) => statSync(path.join(folder, name)).isFile())
        .sort();
}

/** The size of each file of scale 1, by its name and content. */
function fullScaleFiles() {
    const names = filesBelow(out).filter((name) => !name.includes("@0."));
    return new Map(
        names.map((name) => {
            const content = readFileSync(path.join(out, name));
            return [name + createHash("sha256").update(content).digest("hex"), content.length];
        }),
    );
}

/** @param {Peer} peer */
export async function drive(peer) {
    if (mode === "build") {
        await peer.build();
        return;
    }
    await peer.watch();
    let before = fullScaleFiles();
    console.log("ready");
    for await (const file of createInterface({ input: process.stdin })) {
        await peer.saved(path.resolve(file));
        console.log("done");
        const after = fullScaleFiles();
        const changed = [...after].filter(([key]) => !before.has(key));
        if (changed.length === 0) throw new Error(`saving ${file} changed no output`);
        console.log(`fetch ${changed.reduce((sum, [, size]) => sum + size, 0)}`);
        before = after;
    }
    process.exit(0); // A watcher would keep the process alive.
}
