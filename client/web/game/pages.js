// Brings the pages of a loaded atlas up to date. Pixels come as the event stream's patches. Sheets
// name their pages by content, so a page that no run of patches leads to is fetched whole.
import { fileOf, getImage } from "./daemon.js";

/** @typedef {any} Engine An object of the game's engine, which this module does not import. */
/** @typedef {any} Sheet One page's part of the engine's JSON. */
/** @typedef {{ page: number, rect: number[], raw: string }} Patch */
/** @typedef {{ from: string, to: string, patches: Patch[] }} Step From one page file to the next. */
/** @typedef {{ file: string, image: HTMLCanvasElement | HTMLImageElement | ImageBitmap }} Plane */
/** @typedef {Plane & { normals?: Plane }} Page */
/** @typedef {{ file: string, normals?: string }} PageFiles */
/**
 * @typedef {object} Atlas One that the game has loaded.
 * @property {Page[]} pages
 * @property {() => boolean} isLoaded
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

/** @param {Page["image"]} image */
function canvasOf(image) {
    if (image instanceof HTMLCanvasElement) return image;
    const canvas = document.createElement("canvas");
    canvas.width = image.width;
    canvas.height = image.height;
    canvas.getContext("2d")?.drawImage(image, 0, 0);
    return canvas;
}

/**
 * @param {Plane | undefined} held
 * @param {string} file
 * @param {Patch[] | undefined} patches What leads to it from the one that is held.
 * @returns {Promise<() => Plane>}
 */
async function preparePlane(held, file, patches) {
    if (!held || !patches) {
        const whole = await getImage(file);
        const image = canvasOf(whole);
        whole.close();
        return () => ({ file, image });
    }
    const pieces = await Promise.all(
        patches.map((patch) => getImage(samePlane(fileOf(patch.raw), file.replace(/\.jpg$/, ".png")))),
    );
    return () => {
        const image = canvasOf(held.image);
        const context = image.getContext("2d");
        patches.forEach(({ rect: [x, y, width, height] }, i) => {
            context?.clearRect(x, y, width, height);
            context?.drawImage(pieces[i], x, y);
            pieces[i].close();
        });
        return { file, image };
    };
}

/**
 * Downloads what a page lacks, but touches nothing until the function it returns is called.
 * @param {Page | undefined} held
 * @param {PageFiles} files
 * @param {Step[]} steps
 * @returns {Promise<() => Page>}
 */
async function preparePage(held, { file, normals }, steps) {
    if (held?.file === file) return () => held;
    const patches = held && patchesBetween(steps, held.file, file);
    const [makeColour, makeNormals] = await Promise.all([
        preparePlane(held, file, patches),
        normals ? preparePlane(held?.normals, normals, patches) : undefined,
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
            files.map((page, i) => preparePage(held[i], page, this.steps)),
        );
        return () => {
            const pages = makers.map((make) => make());
            atlas.show(pages, sheets);
            atlas.pages = pages;
        };
    }
}
