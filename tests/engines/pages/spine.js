// Draws a rig in its setup pose with Spine's own runtime.
import { runScript } from "./stage.js";

const RUNTIME = "/tests/node_modules/@esotericsoftware/spine-webgl/dist/iife/spine-webgl.js";

/**
 * @typedef {object} Order
 * @property {string} atlas Its URL.
 * @property {object} rig As in Spine's JSON.
 * @property {number} units The side of the square that is shown, from the origin.
 * @property {number} pixels The side of the canvas.
 */

/** @type {(order: Order) => Promise<string>} Gives the canvas as a data URL. */
export async function draw({ atlas, rig, units, pixels }) {
    await runScript(RUNTIME);
    /** @type {typeof import("@esotericsoftware/spine-webgl")} */
    const spine = Reflect.get(globalThis, "spine");
    const canvas = document.createElement("canvas");
    canvas.width = canvas.height = pixels;
    const context = new spine.ManagedWebGLRenderingContext(canvas, { antialias: false });
    const assets = new spine.AssetManager(context);
    assets.loadTextureAtlas(atlas);
    await assets.loadAll();

    const regions = assets.require(atlas);
    if (!(regions instanceof spine.TextureAtlas)) throw new Error(`${atlas} is no atlas`);
    const loader = new spine.AtlasAttachmentLoader(regions);
    const skeleton = new spine.Skeleton(new spine.SkeletonJson(loader).readSkeletonData(rig));
    skeleton.updateWorldTransform(spine.Physics.none);
    const renderer = new spine.SceneRenderer(canvas, context);
    renderer.camera.setViewport(units, units);
    renderer.camera.position.set(units / 2, units / 2, 0);
    context.gl.clearColor(0.5, 0.5, 0.5, 1);
    context.gl.clear(context.gl.COLOR_BUFFER_BIT);
    renderer.begin();
    renderer.drawSkeleton(skeleton);
    renderer.end();
    return canvas.toDataURL();
}
