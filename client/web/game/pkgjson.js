// The pkgJson loader for cocos2d-html5. It imports nothing, so that a game can ship a copy of it.

/** @typedef {any} Engine An object of the game's engine, which this module does not import. */
/** @typedef {any} Sheet One page's part of the engine's JSON. */

/** @param {Sheet} frame In the compact form. */
function expandFrame([[x, y, width, height], size, offset, rotated, aliases]) {
    return {
        rect: { x, y, width, height },
        size: { width: size[0], height: size[1] },
        offset: { x: offset[0], y: offset[1] },
        rotated: Boolean(rotated),
        aliases,
    };
}

/** @param {Sheet} sheet In the compact form. */
function expandSheet([frames, [image] = []]) {
    const entries = Object.entries(frames).map(([name, frame]) => [name, expandFrame(frame)]);
    return { _inited: true, frames: Object.fromEntries(entries), meta: { image } };
}

/**
 * Teaches cocos2d-html5 to load `.pkgJson` files, of the formats pkgjson and pkgjson-compact.
 * @param {Engine} cc
 */
export function registerPkgJson(cc) {
    cc.loader.register(["pkgJson"], {
        /** @type {(realUrl: string, url: string, res: unknown, done: Function) => void} */
        load(realUrl, url, _res, done) {
            cc.loader.loadJson(
                realUrl,
                (/** @type {unknown} */ error, /** @type {{}} */ sheets) => {
                    if (error) return done(error);
                    const folder = url.slice(0, url.lastIndexOf("/") + 1);
                    for (const [name, sheet] of Object.entries(sheets))
                        cc.loader.cache[folder + name] = Array.isArray(sheet)
                            ? expandSheet(sheet)
                            : sheet;
                    return done(null, sheets);
                },
            );
        },
    });
}
