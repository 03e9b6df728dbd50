// "atlasd/pixi", which the Vite plugin supplies.
import type { AssetsManifest, FrameObject, Texture } from "pixi.js";
import type { AnimationName, AtlasName, BundleName, FileName, FrameName } from "./names.js";

export type { AnimationName, AtlasName, BundleName, FileName, FrameName };

/** For `Assets.init`, in a game that drives `Assets` itself. */
export const manifest: AssetsManifest;

/** Loads these bundles and those below them, or with none named, all. */
export function load(...bundles: BundleName[]): Promise<void>;

/** A loaded frame. Name the atlas if several have the frame. */
export function texture(name: FrameName, atlas?: AtlasName): Texture;

/** A loaded animation's frames and times, for an `AnimatedSprite`. */
export function animation(name: AnimationName, atlas?: AtlasName): FrameObject[];

/** Checks a name for `Assets.loadBundle` and the like, and gives it back. */
export function bundle(name: BundleName): string;

/** Checks a loose file's name, and gives its key for `Assets.get`. */
export function file(name: FileName): string;

/** Where a loose file is. */
export function url(name: FileName): string;
