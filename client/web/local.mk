# The daemon serves these too, each at its path below client/web/.
BROWSER_MODULE = \
	client/web/atlasd.js \
	client/web/game/blocks.js \
	client/web/game/connection.js \
	client/web/game/daemon.js \
	client/web/game/filters.js \
	client/web/game/follow.js \
	client/web/game/images.js \
	client/web/game/loose.js \
	client/web/game/pages.js \
	client/web/game/phaser.js \
	client/web/game/phaser/atlas.js \
	client/web/game/phaser/loose.js \
	client/web/game/phaser/scenes.js \
	client/web/game/phaser/sources.js \
	client/web/game/pixi.js \
	client/web/game/pixi/atlas.js \
	client/web/game/pixi/loose.js \
	client/web/game/pixi/sources.js \
	client/web/game/pixi/stage.js \
	client/web/game/pkgjson.js \
	client/web/game/spine.js \
	client/web/game/upload.js

EXTRA_DIST += \
	client/web/README.md \
	client/web/examples/README.md \
	client/web/examples/phaser/index.html \
	client/web/examples/phaser/package-lock.json \
	client/web/examples/phaser/package.json \
	client/web/examples/phaser/src/main.ts \
	client/web/examples/phaser/tsconfig.json \
	client/web/examples/phaser/vite.config.ts \
	client/web/examples/pixi/index.html \
	client/web/examples/pixi/package-lock.json \
	client/web/examples/pixi/package.json \
	client/web/examples/pixi/src/main.ts \
	client/web/examples/pixi/tsconfig.json \
	client/web/examples/pixi/vite.config.ts \
	client/web/bin/atlasctl.js client/web/bin/atlasd.js \
	client/web/programs/find.js client/web/programs/platforms.js client/web/programs/run.js \
	client/web/index.js \
	client/web/package.json

# The Vite plugin, and the modules that it supplies.
EXTRA_DIST += \
	client/web/assets/catalog.js \
	client/web/assets/device.js \
	client/web/assets/phaser.js \
	client/web/assets/phaser_units.js \
	client/web/assets/pixi.js \
	client/web/names.d.ts \
	client/web/phaser.d.ts \
	client/web/pixi.d.ts \
	client/web/vite/access.js \
	client/web/vite/build.js \
	client/web/vite/bundles.js \
	client/web/vite/daemon.js \
	client/web/vite/index.js \
	client/web/vite/live.js \
	client/web/vite/module.js \
	client/web/vite/options.js \
	client/web/vite/overlay.js \
	client/web/vite/proxy.js \
	client/web/vite/session.js \
	client/web/vite/types.js
