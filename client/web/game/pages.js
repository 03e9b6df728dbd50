// Brings the pages of a loaded atlas up to date. Pixels come as the event stream's patches. Sheets
// name their pages by content, so a page that no run of patches leads to is fetched whole.
import { compareBlocks, patchBlocks, takesPatches } from "./blocks.js";
import { fileOf, getObject } from "./daemon.js";
import { copyImage, patchImage } from "./images.js";

/** @typedef {any} Engine An object of the game's engine, which this module does not import. */
/** @typedef {any} Sheet One page's part of the engine's JSON. */
/** @typedef {{ page: number, rect: number[], raw: string }} Patch */
/** @typedef {{ from: string, to: string, patches: Patch[] }} Step From one page file to the next. */
/** @typedef {import("./blocks.js").Blocks} Blocks */
/** @typedef {import("./images.js").Picture | Blocks} Texels */
/**
 * @typedef {object} Plane
 * @property {string} file
 * @property {Texels} texels
 * @property {import("./blocks.js").Region[]} [changed] Since the plane before, if that is known.
 */
/** @typedef {Plane & { normals?: Plane }} Page */
/** @typedef {{ file: string, normals?: string }} PageFiles */
/**
 * @typedef {object} Atlas One that the game has loaded.
 * @property {Page[]} pages
 * @property {() => boolean} isLoaded
 * @property {(bytes: ArrayBuffer, file: string) => Blocks} parseBlocks With the engine's parser.
 * @property {() => Promise<(PageFiles & { sheet: Sheet })[]>} read The daemon's current sheets.
 * @property {(pages: Page[], sheets?: Sheet[]) => void} show No sheets: only pixels have changed.
 */

/**
 * @param {Step[]} steps Oldest first.
 * @param {string} from
 * @param {string} to
 * @returns {Patch[] | undefined} What turns one page file into the other.
 */
function patchesBetween(steps, from, to) {
    const patches = [];
    for (const step of steps) {
        if (from === to || step.from !== from) continue;
        patches.push(...step.patches);
        from = step.to;
    }
    return from === to ? patches : undefined;
}

/**
 * The files of a page's planes, and of a patch's, differ only in what follows the id.
 * @param {string} file Gives the id.
 * @param {string} like Gives the rest.
 */
const samePlane = (file, like) => file.split(".")[0] + like.slice(like.indexOf("."));

const PICTURE_FILE = /\.(png|jpg)$/;

/**
 * Whether one texture can hold either.
 * @param {Texels} a
 * @param {Texels} b
 */
export function areAlike(a, b) {
    const [first, second] = [a, b].map((it) =>
        "levels" in it ? `${it.format}/${it.levels.length}` : "",
    );
    return a.width === b.width && a.height === b.height && first === second;
}

/** @param {string} file */
const getImage = async (file) => createImageBitmap(await getObject(file));

/**
 * @param {Atlas} atlas
 * @param {string} file
 */
const getBlocks = async (atlas, file) =>
    atlas.parseBlocks(await (await getObject(file)).arrayBuffer(), file);

/**
 * @template T
 * @param {Patch[]} patches
 * @param {string} file The plane's.
 * @param {(file: string) => Promise<T>} get
 */
function getPieces(patches, file, get) {
    return Promise.all(
        patches.map(async ({ raw, rect: [x, y, width, height] }) => ({
            rect: { x, y, width, height },
            texels: await get(samePlane(fileOf(raw), file.replace(/\.jpg$/, ".png"))),
        })),
    );
}

/**
 * @param {Texels | undefined} held
 * @param {string} file
 * @param {Patch[] | undefined} patches What leads to it from what is held.
 * @returns {Promise<() => Plane>}
 */
async function preparePicture(held, file, patches) {
    if (!held || "levels" in held || !patches) {
        const whole = await getImage(file);
        const texels = copyImage(whole);
        whole.close();
        return () => ({ file, texels });
    }
    const pieces = await getPieces(patches, file, getImage);
    return () => {
        const texels = patchImage(held, pieces);
        for (const piece of pieces) piece.texels.close();
        return { file, texels, changed: pieces.map((piece) => piece.rect) };
    };
}

/**
 * @param {Atlas} atlas
 * @param {Texels | undefined} held
 * @param {string} file
 * @param {Patch[] | undefined} patches
 * @returns {Promise<() => Plane>}
 */
async function prepareBlocks(atlas, held, file, patches) {
    const old = held && "levels" in held ? held : undefined;
    if (!old || !patches || !takesPatches(old)) {
        const texels = await getBlocks(atlas, file);
        const changed = old && areAlike(old, texels) ? compareBlocks(old, texels) : undefined;
        return () => ({ file, texels, changed });
    }
    const pieces = await getPieces(patches, file, (piece) => getBlocks(atlas, piece));
    const texels = patchBlocks(old, pieces);
    return () => ({ file, texels, changed: pieces.map((piece) => piece.rect) });
}

/**
 * Downloads what a page lacks, but touches nothing until the function it returns is called.
 * @param {Atlas} atlas
 * @param {Page | undefined} held
 * @param {PageFiles} files
 * @param {Step[]} steps
 * @returns {Promise<() => Page>}
 */
async function preparePage(atlas, held, { file, normals }, steps) {
    if (held?.file === file) return () => held;
    const patches = held && patchesBetween(steps, held.file, file);
    const [makeColour, makeNormals] = await Promise.all([
        PICTURE_FILE.test(file)
            ? preparePicture(held?.texels, file, patches)
            : prepareBlocks(atlas, held?.texels, file, patches),
        normals ? preparePicture(held?.normals?.texels, normals, patches) : undefined,
    ]);
    return () => ({ ...makeColour(), normals: makeNormals?.() });
}

/** What has happened to one loaded atlas since it was last shown. */
export class Backlog {
    /** @type {Step[]} */
    steps = [];
    needsSheets = false;

    /**
     * @param {Atlas} atlas
     * @param {string[]} latest Its page files, as of the last event.
     * @returns {Promise<() => void>} Shows it.
     */
    async prepare(atlas, latest) {
        const held = atlas.pages;
        const isRepaint =
            !this.needsSheets &&
            held.length === latest.length &&
            held.every((page, i) => patchesBetween(this.steps, page.file, latest[i]));
        const read = isRepaint ? undefined : await atlas.read();
        const files =
            read ??
            latest.map((file, i) => {
                const { normals } = held[i];
                return { file, normals: normals && samePlane(file, normals.file) };
            });
        const sheets = read?.map((page) => page.sheet);
        const makers = await Promise.all(
            files.map((page, i) => preparePage(atlas, held[i], page, this.steps)),
        );
        return () => {
            const pages = makers.map((make) => make());
            atlas.show(pages, sheets);
            atlas.pages = pages;
        };
    }
}
