// What formats.test.js asks of every engine. Each page module's `load` gives a Stage.

/** The canvas's side, and where on both axes a sprite's untrimmed top left corner is put. */
export const SIDE = 80;
export const MARGIN = 8;

/**
 * @typedef {object} Stage
 * @property {(name: string) => Drawn} draw Draws one frame alone.
 * @property {(atlas: string, name: string) => string[]} [play] The canvas at each step of an
 *     animation that the format lists, as the engine's own player advances it.
 */

/**
 * @typedef {object} Drawn
 * @property {string} canvas A data URL.
 * @property {number[]} size Untrimmed.
 * @property {boolean} rotated
 * @property {string} page
 * @property {number[]} [pivot]
 */

/**
 * @typedef {object} Order
 * @property {string} url The format's folder.
 * @property {string} format
 * @property {string[]} atlases
 * @property {string} module The engine's, by its name in the import map.
 * @property {string} daemon Its URL.
 */

export function addCanvas() {
    const canvas = Object.assign(document.createElement("canvas"), { id: "game" });
    canvas.width = canvas.height = SIDE;
    return document.body.appendChild(canvas);
}

/**
 * Runs a script that is no module.
 * @param {string} src
 */
export function runScript(src) {
    return new Promise((onload, onerror) => {
        const script = document.createElement("script");
        document.head.append(Object.assign(script, { src, async: false, onload, onerror }));
    });
}
