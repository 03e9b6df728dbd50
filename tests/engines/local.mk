TESTS += tests/engines/run.sh
EXTRA_DIST += \
	tests/engines/all.js \
	tests/engines/dashboard.test.js \
	tests/engines/filters.test.js \
	tests/engines/formats.test.js \
	tests/engines/lights.test.js \
	tests/engines/lossy.test.js \
	tests/engines/package-lock.json \
	tests/engines/package.json \
	tests/engines/packed/all.js \
	tests/engines/packed/folder.js \
	tests/engines/packed/games.js \
	tests/engines/packed/programs.js \
	tests/engines/pages/cocos2.js \
	tests/engines/pages/cocos3.js \
	tests/engines/pages/phaser.js \
	tests/engines/pages/pixi.js \
	tests/engines/pages/spine.js \
	tests/engines/pages/stage.js \
	tests/engines/pages/tilemap.js \
	tests/engines/pages/zoom.js \
	tests/engines/panels.test.js \
	tests/engines/reload.test.js \
	tests/engines/run.sh \
	tests/engines/silence.test.js \
	tests/engines/spine.test.js \
	tests/engines/support/browser.js \
	tests/engines/support/launch.js \
	tests/engines/support/live.js \
	tests/engines/support/pictures.js \
	tests/engines/support/project.js \
	tests/engines/support/touch.js \
	tests/engines/textures.test.js \
	tests/engines/tilemap.test.js \
	tests/engines/token.test.js
