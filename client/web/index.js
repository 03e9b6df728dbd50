// The browser module as a bundler takes it. atlasd.js is the same as the daemon serves it.
export { useDaemon } from "./game/daemon.js";
export { registerPhaserFilters, registerPixiFilters } from "./game/filters.js";
export { watchFiles } from "./game/follow.js";
export { watchPhaser } from "./game/phaser.js";
export { watchPixi } from "./game/pixi.js";
export { registerPkgJson } from "./game/pkgjson.js";
