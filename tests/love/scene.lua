-- The game that tests/snippets/stage.h describes.
local atlasd = require("atlasd")

local POSES = {
    { "scene/wide.png", 10, 10, 0, 1, 1 },
    { "scene/pixel.png", 110, 10, 0, 4, 4 },
    { "scene/tall.png", 220, 100, 0, 1, 1 },
    { "scene/wide.png", 60, 100, 1, 1, 1 },
    { "scene/tall.png", 120, 150, 1, -1, 1 },
    { "scene/pixel.png", 300, 220, 2, 3, 5 },
}

local function show_frame(atlas)
    love.event.pump()
    love.graphics.clear(96 / 255, 96 / 255, 96 / 255)
    for _, pose in ipairs(POSES) do
        local name, x, y, quarter_turns, scale_x, scale_y = unpack(pose)
        atlas:sprite(name):draw(x, y, quarter_turns * math.pi / 2, scale_x, scale_y)
    end
    love.graphics.present()
end

function love.load(commands)
    local atlas = atlasd.open("assets"):load("scene")
    for _, command in ipairs(commands) do
        collectgarbage()
        assert(atlas.client:sync())
        -- Twice, so that the first has reached the screen.
        show_frame(atlas)
        show_frame(atlas)
        assert(os.execute(command) == 0)
    end
    love.event.quit()
end
