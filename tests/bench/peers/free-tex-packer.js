// free-tex-packer has no cache or watcher, so it is told of a save and repacks that one atlas.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";

import packer from "free-tex-packer-core";

import { PAGE_SIDE, SCALES, art, drive, filesBelow, out } from "./driver.js";

/** @param {string} atlas */
async function packAtlas(atlas) {
    const images = filesBelow(path.join(art, atlas)).map((name) => ({
        path: name,
        contents: readFileSync(path.join(art, atlas, name)),
    }));
    for (const scale of SCALES) {
        const files = await packer.packAsync(images, {
            textureName: scale === 1 ? atlas : `${atlas}@${scale}x`,
            width: PAGE_SIDE,
            height: PAGE_SIDE,
            padding: 1, // On each side of a sprite.
            allowTrim: true,
            allowRotation: true,
            scale,
        });
        for (const file of files) writeFileSync(path.join(out, file.name), file.buffer);
    }
}

async function build() {
    mkdirSync(out, { recursive: true });
    for (const atlas of readdirSync(art)) await packAtlas(atlas);
}

await drive({
    build,
    watch: build,
    saved: (file) => packAtlas(path.relative(art, file).split(path.sep)[0]),
});
