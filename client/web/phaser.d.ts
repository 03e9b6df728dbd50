// "atlasd/phaser", which the Vite plugin supplies.
import type { AnimationName, AtlasName, BundleName, FileName, FrameName } from "./names.js";

export type { AnimationName, AtlasName, BundleName, FileName, FrameName };

/** A file pack with a section for each bundle, for `load.pack`. */
export const pack: Record<string, { files: { type: string; key: string }[] }>;

/** Queues these bundles and those below them, or with none named, all. Call it in `preload`. */
export function load(scene: { load: unknown }, ...bundles: BundleName[]): void;

/** A loaded frame's texture key and name. Name the atlas if several have the frame. */
export function frame(name: FrameName, atlas?: AtlasName): [texture: string, frame: string];

/** The key of a loaded animation, for `play`. It loops. */
export function animation(name: AnimationName, atlas?: AtlasName): string;

/** Checks a name for `load.pack` and the like, and gives it back. */
export function bundle(name: BundleName): string;

/** Checks a loose file's name, and gives its key in Phaser's caches. */
export function file(name: FileName): string;

/** Where a loose file is. */
export function url(name: FileName): string;
