// Brings an atlas of Spine's runtime up to date, in any engine.

/** @typedef {import("./pages.js").Engine} Engine */

/** @param {Engine} region */
const keyOf = (region) => `${region.index}/${region.name}`;

/**
 * Attachments hold their regions, so those are changed in place.
 * @param {Engine} atlas The TextureAtlas that the game holds.
 * @param {Engine} fresh One with its pages' textures.
 * @param {Engine[]} candidates Anything, with the game's SkeletonData among it.
 */
export function adoptSpineAtlas(atlas, fresh, candidates) {
    const gone = new Map(atlas.regions.map((/** @type {Engine} */ it) => [keyOf(it), it]));
    for (const page of fresh.pages) page.regions = [];
    for (const region of fresh.regions) {
        const held = gone.get(keyOf(region));
        gone.delete(keyOf(region));
        if (!held) atlas.regions.push(region);
        region.page.regions.push(Object.assign(held ?? region, region));
    }
    // A removed region stays, with no area, so that its attachments can come back.
    const [page] = fresh.pages;
    for (const region of gone.values()) {
        Object.assign(region, { page, texture: page.texture, width: 0, height: 0 });
        page.regions.push(region);
    }
    atlas.pages = fresh.pages;

    const regions = new Set(atlas.regions);
    for (const skin of [...new Set(candidates)].flatMap((data) => data?.skins ?? []))
        for (const { attachment } of skin.getAttachments?.() ?? []) {
            const own = attachment.sequence?.regions ?? [attachment.region];
            if (!own.every((/** @type {Engine} */ region) => regions.has(region))) continue;
            // The first is Spine 4.3's name for it.
            (attachment.updateSequence ?? attachment.updateRegion)?.call(attachment);
        }
}
