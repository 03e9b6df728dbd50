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
	client/web/bin/atlasctl.js client/web/bin/atlasd.js \
	client/web/programs/find.js client/web/programs/platforms.js client/web/programs/run.js \
	client/web/index.js \
	client/web/package.json
