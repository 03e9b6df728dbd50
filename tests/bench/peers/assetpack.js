// AssetPack with its texture packer alone, its cache on, and its own watcher.
import { EventEmitter, once } from "node:events";
import path from "node:path";

import { AssetPack } from "@assetpack/core";
import { texturePacker } from "@assetpack/core/texture-packer";

import { PAGE_SIDE, SCALES, art, drive, out, work } from "./driver.js";

const [full, half, quarter] = SCALES;
const builds = new EventEmitter();
const assetPack = new AssetPack({
    entry: art,
    output: out,
    cacheLocation: path.join(work, "cache"),
    logLevel: "error",
    strict: true,
    assetSettings: [{ files: ["*"], metaData: { tps: true } }], // An atlas of each top folder.
    pipes: [
        texturePacker({
            texturePacker: { padding: 2, allowTrim: true, allowRotation: true },
            resolutionOptions: {
                resolutions: { default: full, half, quarter },
                maximumTextureSize: PAGE_SIDE,
            },
        }),
    ],
});

await drive({
    build: () => assetPack.run(),
    watch: () => assetPack.watch(() => builds.emit("built")),
    async saved() {
        await once(builds, "built");
    },
});
