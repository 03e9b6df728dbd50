# The daemon serves these too, each at its path below client/web/.
BROWSER_MODULE = \
	client/web/atlasd.js \
	client/web/game/connection.js \
	client/web/game/daemon.js \
	client/web/game/filters.js \
	client/web/game/follow.js \
	client/web/game/pages.js \
	client/web/game/phaser.js \
	client/web/game/pixi.js \
	client/web/game/pkgjson.js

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
