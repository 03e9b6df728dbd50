// Which version of an atlas suits this device.

/** @typedef {import("./catalog.js").Sheet} Sheet */

/** One translucent pixel in each format. */
const SAMPLES = {
    webp: "UklGRh4AAABXRUJQVlA4TBEAAAAvAAAAEAdQwAIWsICBiOh/AAA=",
    avif: "AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUEAAAGNbWV0YQAAAAAAAAAoaGRscgAAAAAAAAAAcGljdAAAAAAAAAAAAAAAAGxpYmF2aWYAAAAADnBpdG0AAAAAAAEAAAAsaWxvYwAAAABEAAACAAEAAAABAAABxgAAABYAAgAAAAEAAAG1AAAAEQAAAEJpaW5mAAAAAAACAAAAGmluZmUCAAAAAAEAAGF2MDFDb2xvcgAAAAAaaW5mZQIAAAAAAgAAYXYwMUFscGhhAAAAABppcmVmAAAAAAAAAA5hdXhsAAIAAQABAAAAw2lwcnAAAACdaXBjbwAAABRpc3BlAAAAAAAAAAEAAAABAAAAEHBpeGkAAAAAAwgICAAAAAxhdjFDgSAAAAAAABNjb2xybmNseAABAA0ABoAAAAAOcGl4aQAAAAABCAAAAAxhdjFDgQAcAAAAADhhdXhDAAAAAHVybjptcGVnOm1wZWdCOmNpY3A6c3lzdGVtczphdXhpbGlhcnk6YWxwaGEAAAAAHmlwbWEAAAAAAAAAAgABBAECgwQAAgQBBYYHAAAAL21kYXQSAAoEGAAGFTIHRAAATiHOgBIACgc4AAYQENBpMgkTAAIIIIQABUg=",
};

/**
 * Those for the smallest screen that is no smaller than this one, else for the largest.
 * @param {Sheet[]} sheets
 */
export function forThisScreen(sheets) {
    const { screen } = globalThis;
    const side = screen ? Math.min(screen.width, screen.height) * devicePixelRatio : Infinity;
    const sides = sheets.map((sheet) => sheet.screen);
    const best = Math.min(Math.max(...sides), ...sides.filter((it) => it >= side));
    return sheets.filter((sheet) => sheet.screen === best);
}

/** @returns {Promise<string[]>} The picture formats that this browser decodes. */
export async function detectPictureFormats() {
    const trials = Object.entries(SAMPLES).map(
        ([format, data]) =>
            new Promise((done) => {
                const image = new Image();
                image.onload = () => done([format]);
                image.onerror = () => done([]);
                image.src = `data:image/${format};base64,${data}`;
            }),
    );
    return ["png", ...(await Promise.all(trials)).flat()];
}
