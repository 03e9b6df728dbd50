// Finds the nodes of a PixiJS game, and has them take up what has changed.
import { systemsOf } from "./sources.js";

/** @typedef {import("../pages.js").Engine} Engine */

/** @type {Set<Engine>} Remembered, since a source that is unloaded no longer leads to any. */
const renderers = new Set();

/**
 * @param {Engine} app If the game gave one.
 * @param {Engine[]} sources They lead to the renderers that have drawn them.
 * @returns {Set<Engine>} What is on a stage, and the texts that have been drawn before.
 */
export function findNodes(app, sources) {
    if (app?.renderer) renderers.add(app.renderer);
    for (const system of sources.flatMap(systemsOf)) renderers.add(system._renderer);
    for (const renderer of renderers) if (!renderer.renderPipes) renderers.delete(renderer);
    const roots = [...renderers].flatMap((renderer) => [
        renderer.lastObjectRendered,
        ...Object.values(renderer.renderPipes.bitmapText?._managedBitmapTexts?.items ?? {}),
    ]);
    const nodes = new Set([app?.stage, ...roots].filter((node) => node && !node.destroyed));
    for (const node of nodes) for (const child of node.children) nodes.add(child);
    return nodes;
}

/**
 * Only setting a texture makes a node listen to it, and keep to a width that the game chose.
 * @param {Engine} pixi
 * @param {Engine} node
 */
export function refreshSprite(pixi, node) {
    const { texture } = node;
    node.texture = pixi.Texture.EMPTY;
    node.texture = texture;
    // Early versions keep a batch's old source until what is visible changes.
    node.visible = !node.visible;
    node.visible = !node.visible;
}

/**
 * @param {Engine} pixi
 * @param {Set<Engine>} nodes
 */
export function refreshTexts(pixi, nodes) {
    pixi.BitmapFontManager.measureCache?.clear();
    for (const node of nodes) {
        if (!(node instanceof pixi.BitmapText)) continue;
        node._didTextUpdate = true;
        node.onViewUpdate();
    }
}
