lovedir = $(pkgdatadir)/love
dist_love_DATA = client/love/atlasd.lua
EXTRA_DIST += client/love/.luacheckrc docs/love.md
