// Gives a TextureSource of PixiJS new texels.
import { uploadRegions } from "../upload.js";

/** @typedef {import("../blocks.js").Region} Region */
/** @typedef {import("../pages.js").Engine} Engine */
/** @typedef {import("../pages.js").Texels} Texels */

/** @param {Texels} texels */
export const resourceOf = (texels) => ("levels" in texels ? texels.levels : texels);

/**
 * A renderer listens to each source that it has uploaded.
 * @param {Engine} source
 * @returns {Engine[]} The texture system of each.
 */
export function systemsOf(source) {
    const listeners = [source._events?.update ?? []].flat();
    return listeners.map(({ context }) => context).filter((system) => system?._renderer);
}

/**
 * @param {Engine} system
 * @param {Engine} source
 */
const isInWebGl = (system, source) =>
    system._gl && (source._gpuData?.[system._renderer.uid] ?? system._glTextures?.[source.uid]);

/**
 * PixiJS binds the texture and makes its mipmaps as for any update; only its uploader is replaced.
 * A renderer that is not WebGL's, or that has lost the texture, takes the whole resource.
 * @param {Engine[]} sources One, and the twins that follow its updates.
 * @param {Texels} texels
 * @param {Region[]} [changed] Without it, all has changed.
 */
export function repaint(sources, texels, changed) {
    for (const source of sources) source.resource = resourceOf(texels);
    /** @type {Map<Engine, Engine>} */
    const uploaders = new Map();
    for (const system of changed ? new Set(sources.flatMap(systemsOf)) : []) {
        const held = sources.filter((source) => isInWebGl(system, source));
        if (!changed || held.length === 0) continue;
        const usual = system._uploads;
        const kind = held[0].uploadMethodId;
        /** @type {(source: Engine, texture: Engine, gl: Engine, ...rest: unknown[]) => void} */
        const upload = (source, texture, gl, ...rest) =>
            held.includes(source)
                ? uploadRegions(gl, texels, changed, texture)
                : usual[kind].upload(source, texture, gl, ...rest);
        uploaders.set(system, usual);
        system._uploads = { ...usual, [kind]: { upload } };
    }
    try {
        sources[0].update();
    } finally {
        for (const [system, usual] of uploaders) system._uploads = usual;
    }
}
