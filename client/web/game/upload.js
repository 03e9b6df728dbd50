// Uploads parts of a texture to WebGL.
import { copyBlocks } from "./blocks.js";
import { copyImage } from "./images.js";

/** @typedef {import("./blocks.js").Region} Region */
/** @typedef {import("./pages.js").Texels} Texels */

/**
 * Pictures are premultiplied. What the engine remembers of WebGL's state stays true.
 * @param {WebGLRenderingContext} gl With the texture bound.
 * @param {Texels} texels All of them.
 * @param {Region[]} regions
 * @param {{ internalFormat: number, flipY?: boolean }} texture
 */
export function uploadRegions(gl, texels, regions, { internalFormat, flipY = false }) {
    if ("levels" in texels) {
        for (const region of regions) {
            const { x, y, width, height, level = 0 } = region;
            const bytes = copyBlocks(texels, region);
            gl.compressedTexSubImage2D(
                gl.TEXTURE_2D,
                level,
                x,
                y,
                width,
                height,
                internalFormat,
                bytes,
            );
        }
        return;
    }
    const settings = [gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, gl.UNPACK_FLIP_Y_WEBGL];
    const before = settings.map((setting) => gl.getParameter(setting));
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, flipY);
    for (const region of regions) {
        const y = flipY ? texels.height - region.y - region.height : region.y;
        // From a canvas, since those settings do not apply to an ImageBitmap.
        const piece = copyImage(texels, region);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, region.x, y, gl.RGBA, gl.UNSIGNED_BYTE, piece);
    }
    settings.forEach((setting, i) => gl.pixelStorei(setting, before[i]));
}
