// What "atlasd/pixi" exports; pixi.d.ts describes it.
import { pixiSheetHooks, registerPixiFilters } from "../game/filters.js";
import { extensionOf, familyOf, own } from "./catalog.js";
import { forThisScreen } from "./device.js";

/** @typedef {import("./catalog.js").Catalog} Catalog */
/** @typedef {any} Engine An object of PixiJS, which this module does not import. */

/** @type {Record<string, string>} For the maps and texts that PixiJS has no parser of its own for. */
const PARSERS = {
    ...{ ldtk: "json", ldtkl: "json", tmj: "json", tsj: "json" },
    ...{ csv: "text", frag: "text", glsl: "text", tmx: "text", tsx: "text", vert: "text" },
};

/**
 * PixiJS knows a page's scale, but not that a frame on it may have another.
 * @param {Engine} sheet
 */
function keepArtUnits(sheet) {
    for (const [name, texture] of Object.entries(sheet.textures)) {
        const { draw, sourceSize, spriteSourceSize: box, borders } = sheet.data.frames[name] ?? {};
        if (!draw) continue;
        const [x, y] = [draw.x / sheet.resolution, draw.y / sheet.resolution];
        const Rectangle = texture.frame.constructor;
        texture.orig = new Rectangle(0, 0, sourceSize.w * x, sourceSize.h * y);
        texture.trim &&= new Rectangle(box.x * x, box.y * y, box.w * x, box.h * y);
        texture.defaultBorders = borders && {
            left: borders.left * draw.x,
            top: borders.top * draw.y,
            right: borders.right * draw.x,
            bottom: borders.bottom * draw.y,
        };
    }
}

/** @param {string} atlas */
const aliasOf = (atlas) => `${atlas}.json`;

/**
 * @param {Catalog} catalog
 * @param {import("./catalog.js").Bundle} bundle
 */
function assetsOf(catalog, { name, sheets, files }) {
    // `Assets` takes the best of these whose format it has detected.
    const src = forThisScreen(sheets).map(({ path, needs }) => ({
        src: catalog.locate(path),
        format: needs.replace(/^astc.*/, "astc"),
    }));
    const loose = files.map((file) => ({
        alias: file.name,
        src: catalog.locate(file.path),
        parser: own(PARSERS, extensionOf(file.name)),
        data: {
            ...(file.nearest && { scaleMode: "nearest" }),
            // Or it would come from the file's name, which in a build has a hash.
            ...(/\.(ttf|otf|woff2?)$/i.test(file.name) && { family: familyOf(file.name) }),
        },
    }));
    return src.length > 0 ? [{ alias: aliasOf(name), src }, ...loose] : loose;
}

/**
 * @param {Engine} pixi Has `Assets` and `Cache`.
 * @param {Catalog} catalog
 */
export function exportsFor(pixi, catalog) {
    const { Assets, Cache } = pixi;
    pixiSheetHooks.add(keepArtUnits);
    registerPixiFilters(pixi);
    const bundles = new Map(catalog.bundles.map((it) => [it.name, assetsOf(catalog, it)]));

    /** @param {string} atlas */
    function sheetsOf(atlas) {
        const first = Cache.has(aliasOf(atlas)) && Cache.get(aliasOf(atlas));
        return first ? [first, ...first.linkedSheets] : [];
    }

    /** @type {(name: string, atlas?: string) => Engine} */
    const texture = (name, atlas) =>
        catalog.find("frame", name, atlas, (it) =>
            sheetsOf(it).reduce((found, sheet) => found ?? own(sheet.textures, name), undefined),
        );

    return {
        manifest: { bundles: [...bundles].map(([name, assets]) => ({ name, assets })) },
        texture,

        async load(/** @type {string[]} */ ...names) {
            const chosen = catalog.select(names).map((it) => it.name);
            for (const name of chosen) {
                const assets = bundles.get(name) ?? [];
                // The game may have given `Assets` the manifest.
                if (!Assets.resolver.hasKey(assets[0]?.alias)) Assets.addBundle(name, assets);
            }
            await Assets.loadBundle(chosen);
        },

        /** @type {(name: string, atlas?: string) => Engine[]} */
        animation: (name, atlas) =>
            catalog.find("animation", name, atlas, (it) => {
                const sequence = own(sheetsOf(it)[0]?.data.sequences, name);
                return sequence?.frames.map((/** @type {string} */ frame, i = 0) => ({
                    texture: texture(frame, it),
                    time: sequence.durations[i],
                }));
            }),
    };
}
