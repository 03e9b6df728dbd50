-- The module's calls, against a daemon that serves art/.
local atlasd = require("atlasd")
local graphics = love.graphics

local function paint(name, size, colour)
    assert(os.execute(("convert -size %s xc:%s PNG32:new.png && mv new.png art/%s")
        :format(size, colour, name)) == 0)
end

local function render(draw)
    local canvas = graphics.newCanvas(64, 64)
    canvas:renderTo(function()
        graphics.clear(0, 0, 0, 1)
        draw()
    end)
    local pixels = canvas:newImageData()
    canvas:release()
    return function(x, y)
        local r, g, b = pixels:getPixel(x, y)
        return ("%02x%02x%02x"):format(r * 255 + 0.5, g * 255 + 0.5, b * 255 + 0.5)
    end
end

local function equal(seen, wanted)
    if seen ~= wanted then
        error(("%s is not %s"):format(tostring(seen), tostring(wanted)), 2)
    end
end

local function contains(text, part)
    assert(text:find(part, 1, true), text)
end

local function fails(part, ...)
    local succeeded, message = pcall(...)
    equal(succeeded, false)
    contains(message, part)
end

local function open(options)
    local messages = {}
    options = options or {}
    options.onMessage = function(message) messages[#messages + 1] = message end
    local art = atlasd.open(options)
    return art, art:load("hero"), messages
end

local tests = {}

function tests.animations_loop_and_take_a_transform()
    local art, hero = open()
    local run = hero:animation("hero/run")
    assert(art:sync())
    assert(math.abs(run:getDuration() - 0.2) < 1e-6)
    equal(run:getFrame(0):getDimensions(), 8)
    local pixel = render(function()
        run:draw(0.05)
        run:draw(0.15, love.math.newTransform(20, 0))
        run:draw(0.25, 44, 4, 0, 1, 1, 4, 4)
    end)
    equal(pixel(0, 0) .. pixel(20, 0) .. pixel(40, 0) .. pixel(48, 0), "ff000000ff00ff0000000000")
end

function tests.sprites_are_batched_cropped_and_stretched()
    local art, hero = open()
    local idle = hero:sprite("hero/idle.png")
    assert(art:sync())
    local calls
    local pixel = render(function()
        calls = graphics.getStats().drawcalls
        idle:crop(0, 0, 2, 2):draw()
        idle:drawSlices(10, 10, 40, 20)
        calls = graphics.getStats().drawcalls - calls
    end)
    equal(calls, 1)
    equal(pixel(1, 1) .. pixel(2, 2) .. pixel(48, 28) .. pixel(51, 28), "0000ff0000000000ff000000")
end

function tests.a_mesh_is_given_as_triangles()
    assert(os.execute("convert -size 64x64 xc:none +antialias -draw 'polygon 0,0 63,0 0,63' "
        .. "PNG32:new.png && mv new.png art/hero/wedge.png") == 0)
    local art, hero = open({ profile = "full,mesh=5" })
    local wedge, idle = hero:sprite("hero/wedge.png"), hero:sprite("hero/idle.png")
    assert(art:sync())
    equal(idle:getTriangles(), nil)
    local pixel = render(function()
        for _, triangle in ipairs(wedge:getTriangles()) do
            graphics.polygon("fill", triangle)
        end
    end)
    equal(pixel(1, 1) .. pixel(60, 1) .. pixel(1, 60) .. pixel(45, 45), "ffffffffffffffffff000000")
end

function tests.a_premultiplied_page_fades_and_leaves_the_state_alone()
    local art, hero = open({ profile = "full,premultiply=yes" })
    assert(art:sync())
    graphics.setColor(1, 1, 1, 0.2)
    equal(render(function() hero:sprite("hero/idle.png"):draw() end)(4, 4), "000033")
    equal(select(2, graphics.getBlendMode()), "alphamultiply")
    equal(graphics.getColor(), 1)
    graphics.setColor(1, 1, 1, 1)
end

-- The loop is hot long before the patch comes, which is when a compiled call would be fatal.
function tests.a_hot_loop_uploads_only_the_patch_which_outlasts_the_window()
    for _, format in ipairs({ "rgba8", "rgba4444" }) do
        paint("hero/spare.png", "8x8", "white")
        local art, hero = open({ profile = "full,texture=" .. format })
        local spare = hero:sprite("hero/spare.png")
        assert(art:sync())
        local methods = debug.getregistry().Image
        local replace, uploaded = methods.replacePixels, 0
        function methods.replacePixels(image, data, ...)
            uploaded = uploaded + data:getWidth() * data:getHeight()
            return replace(image, data, ...)
        end
        for _ = 1, 10000 do
            art:update()
        end
        paint("hero/spare.png", "8x8", "yellow")
        local deadline = love.timer.getTime() + 60
        repeat
            art:update()
        until uploaded > 0 or love.timer.getTime() > deadline
        methods.replacePixels = replace
        assert(uploaded <= 16 * 16, uploaded)
        equal(render(function() spare:draw() end)(4, 4), "ffff00")
        love.window.setMode(300, 200)
        equal(render(function() spare:draw() end)(4, 4), "ffff00")
        art:close()
    end
end

function tests.text_is_laid_out_and_follows_its_page()
    paint("letters.png", "16x8", "red")
    local file = assert(io.open("art/letters.fnt", "w"))
    file:write([[
info face="letters" size=8
common lineHeight=10 base=8 scaleW=16 scaleH=8 pages=1
page id=0 file="letters.png"
chars count=2
char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=4 page=0
char id=65 x=2 y=0 width=4 height=8 xoffset=0 yoffset=0 xadvance=6 page=0
]])
    file:close()
    local art, _, messages = open()
    local font, typo = art:font("letters.fnt"), art:font("leters.fnt")
    local function draw()
        font:print(("A"):rep(10), 0, 0)
        font:printf("AA AA", 0, 20, 20, "right")
        typo:print("A")
    end
    assert(art:sync())
    assert(font:check())
    equal(table.concat({ font:getDimensions("AA AA", 20) }, " "), "12 20")
    local pixel = render(draw)
    equal(pixel(55, 4) .. pixel(59, 4) .. pixel(1, 34) .. pixel(9, 34), "ff0000000000000000ff0000")
    paint("letters.png", "16x8", "lime")
    assert(art:sync())
    equal(render(draw)(55, 4), "00ff00")
    equal(#messages, 1)
    contains(messages[1], "leters.fnt")
end

function tests.a_picture_that_is_a_file_is_drawn_as_tiles()
    os.execute("echo glob=tiles.png:as=file >art/resize.data")
    paint("tiles.png", "8x8", "red xc:lime +append")
    local art = open()
    local tiles = art:image("tiles.png")
    assert(art:sync())
    local pixel = render(function()
        for number = 0, 2 do
            tiles:drawTile({ width = 8, height = 8 }, number, 10 * number, 0)
        end
    end)
    equal(pixel(4, 4) .. pixel(14, 4) .. pixel(24, 4), "000000ff000000ff00")
end

function tests.files_follow_their_saves()
    local art = open()
    local file = art:read("level.txt")
    for _, text in ipairs({ "one", "two" }) do
        os.execute("printf " .. text .. " >art/level.txt")
        assert(art:sync())
        equal(file:getString(), text)
    end
    file:release()
    file:release()
    equal(file:getString(), nil)
end

function tests.missing_and_broken_art_is_reported_once()
    local art, hero, messages = open()
    local typo = hero:sprite("hero/idel.png")
    assert(art:sync())
    typo:draw()
    typo:draw()
    equal(#messages, 1)
    contains(messages[1], "hero/idle.png")
    equal(select(2, typo:check()), messages[1])

    os.execute("echo junk >art/hero/broken.png")
    art:sync()
    art:sync()
    equal(#messages, 2)
    contains(art:getProblems()[1], "hero/broken.png: ")
    os.remove("art/hero/broken.png")
    assert(art:sync())
    equal(#art:getProblems(), 0)
end

function tests.mistakes_are_errors()
    fails("no option ulr", atlasd.open, { ulr = "assets" })
    local art, hero = open({ profile = "full,texture=etc2" })
    fails("cannot patch etc2", art.sync, art)
    fails("must be a string", hero.sprite, hero, nil)
    local idle = hero:sprite("hero/idle.png")
    art:close()
    art:close()
    fails("closed", idle.draw, idle)
    fails("closed", art.update, art)
end

function tests.a_client_lasts_as_long_as_its_sprites()
    local new_image, page = graphics.newImage, nil
    function graphics.newImage(data) -- luacheck: ignore 122
        page = new_image(data)
        return page
    end
    local held = { open():image("hero/idle.png") }
    assert(held[1].client:sync())
    graphics.newImage = new_image -- luacheck: ignore 122
    collectgarbage()
    equal(render(function() held[1]:draw() end)(4, 4), "0000ff")
    held[1] = nil
    jit.flush() -- Compiled code refers to the objects that it was compiled for.
    collectgarbage()
    fails("released", page.getWidth, page)
end

function love.load()
    assert(os.getenv("ATLASD_URL"))
    paint("hero/idle.png", "8x8", "blue")
    paint("hero/run_1.png", "8x8", "red")
    paint("hero/run_2.png", "8x8", "lime")
    paint("hero/large.png", "64x64", "gray")
    for name, test in pairs(tests) do
        print(name)
        test()
    end
    love.event.quit()
end
