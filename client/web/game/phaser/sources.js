// Gives a TextureSource of Phaser new texels.
import { levelSize } from "../blocks.js";
import { uploadRegions } from "../upload.js";

/** @typedef {import("../blocks.js").Blocks} Blocks */
/** @typedef {import("../blocks.js").Region} Region */
/** @typedef {import("../pages.js").Engine} Engine */
/** @typedef {import("../pages.js").Texels} Texels */

/**
 * A block's side, by the number of each format that WebGL takes in parts. ETC1 and PVRTC are not.
 * @type {Record<number, number>}
 */
const BLOCK_SIDES = {
    0x83f0: 4, // BC1
    0x83f1: 4, // BC1 with alpha
    0x83f3: 4, // BC3
    0x9274: 4, // ETC2
    0x9278: 4, // ETC2 with alpha
    0x93b0: 4, // ASTC
    0x93b4: 6,
    0x93b7: 8,
};

/**
 * @param {Engine} parsed What Phaser's KTX or PVR parser gave.
 * @returns {Blocks}
 */
export const blocksOf = ({ width, height, internalFormat, mipmaps }) => ({
    width,
    height,
    format: internalFormat,
    side: BLOCK_SIDES[internalFormat] ?? 0,
    levels: mipmaps.map((/** @type {Engine} */ level) => level.data),
});

/** @param {Texels} texels */
export function pixelsOf(texels) {
    if (!("levels" in texels)) return texels;
    const { width, height, format, levels } = texels;
    const mipmaps = levels.map((data, level) => ({ data, ...levelSize(texels, level) }));
    return { width, height, mipmaps, format, internalFormat: format, compressed: true };
}

/**
 * @param {Engine} source
 * @param {Texels} texels
 * @param {Region[]} changed
 */
function uploadChange({ renderer: { gl }, glTexture }, texels, changed) {
    const { pixels, flipY, minFilter } = glTexture;
    const bound = gl.getParameter(gl.TEXTURE_BINDING_2D);
    gl.bindTexture(gl.TEXTURE_2D, glTexture.webGLTexture);
    uploadRegions(gl, texels, changed, { internalFormat: pixels.internalFormat, flipY });
    const hasMipmaps = minFilter !== gl.LINEAR && minFilter !== gl.NEAREST;
    if (hasMipmaps && !pixels.compressed) gl.generateMipmap(gl.TEXTURE_2D);
    gl.bindTexture(gl.TEXTURE_2D, bound);
}

/**
 * In WebGL 1, only sides that are powers of two can repeat or have mipmaps.
 * @param {Engine} source
 */
function suitSize({ renderer: { gl, mipmapFilter }, glTexture, isPowerOf2 }) {
    const { magFilter } = glTexture;
    glTexture.wrapS = glTexture.wrapT = isPowerOf2 ? gl.REPEAT : gl.CLAMP_TO_EDGE;
    glTexture.minFilter = (isPowerOf2 && magFilter === gl.LINEAR && mipmapFilter) || magFilter;
}

/** @param {{ width: number, height: number }} size */
const isPowerOfTwo = ({ width, height }) => [width, height].every((n) => (n & (n - 1)) === 0);

/**
 * @param {Engine} source
 * @param {Texels} texels
 * @param {Region[] | undefined} changed
 */
function upload(source, texels, changed) {
    const { glTexture, width, height, source: pixels } = source;
    const wasPowerOfTwo = isPowerOfTwo(glTexture);
    // A context that is restored gets these.
    glTexture.pixels = pixels;
    if (changed && (glTexture.pma || pixels.compressed))
        return uploadChange(source, texels, changed);
    if (source.isPowerOf2 !== wasPowerOfTwo) suitSize(source);
    const { flipY, wrapS, wrapT, minFilter, magFilter, format } = glTexture;
    glTexture.update(pixels, width, height, flipY, wrapS, wrapT, minFilter, magFilter, format);
}

/**
 * A source and its WebGL wrapper stay the same objects, since tilesets and others hold them.
 * @param {Engine[]} sources Those that show these texels.
 * @param {Texels} texels
 * @param {Region[]} [changed] Without it, all has changed.
 */
export function repaint(sources, texels, changed) {
    const { width, height } = texels;
    const pixels = pixelsOf(texels);
    const image = "levels" in texels ? null : texels;
    for (const source of sources) {
        Object.assign(source, {
            source: pixels,
            image,
            width,
            height,
            isPowerOf2: isPowerOfTwo(texels),
        });
        if (source.glTexture) upload(source, texels, changed);
    }
}
