// The names in a game's art. Each kind is any string until the plugin has written its declarations.

/** The plugin's declarations add `atlas`, `bundle`, `frame`, `animation` and `file`. */
export interface Names {}

type NameOf<Kind extends string> = Names extends Record<Kind, infer Name extends string> ? Name : string;

export type AtlasName = NameOf<"atlas">;
export type BundleName = NameOf<"bundle">;
export type FrameName = NameOf<"frame">;
export type AnimationName = NameOf<"animation">;
export type FileName = NameOf<"file">;
