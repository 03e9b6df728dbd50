-- atlasd for LÖVE 11: sprites that follow their files while the game runs. See docs/love.md.
-- MIT licence. Copy this file into the game, and put libatlasd beside it or on the system.
local ffi = require("ffi")

-- The part of atlasd.h that is used here.
ffi.cdef([[
struct atlasd_client;
struct atlasd_atlas;
struct atlasd_sprite;
struct atlasd_animation;
struct atlasd_file;
struct atlasd_font;
struct atlasd_change;
struct atlasd_error { char message[512]; };
struct atlasd_rect { int x, y, width, height; };
struct atlasd_box { float x, y, width, height; };
struct atlasd_page {
    const char *atlas;
    int index, width, height;
    bool premultiplied, nearest, repeat;
};
struct atlasd_level { struct atlasd_rect rect; size_t size; const void *data, *alpha; };
struct atlasd_texels {
    const char *format;
    unsigned gl_format, gl_type;
    int level_count;
    struct atlasd_level levels[16];
};
struct atlasd_device { int width, height, max_texture; const char *textures; };
struct atlasd_options {
    const char *url, *profile;
    void *user;
    struct atlasd_device device;
    size_t memory_budget, upload_budget;
    bool placeholder, pixel_quads;
    void *(*read_file)(void *, const char *, size_t *);
    void (*free_file)(void *, void *);
    const char *cache_folder;
    size_t cache_limit;
    void *(*create_texture)(void *, const struct atlasd_page *, const void *);
    void (*update_texture)(void *, void *, struct atlasd_rect, const void *);
    void (*destroy_texture)(void *, void *);
    void *(*create_gpu_texture)(void *, const struct atlasd_page *, const struct atlasd_texels *);
    void (*update_gpu_texture)(void *, void *, const struct atlasd_texels *);
    void (*changed)(void *, const struct atlasd_change *);
    void (*connection_changed)(void *, const char *);
    const char *name;
};
struct atlasd_frame {
    void *texture;
    int page, page_width, page_height;
    struct atlasd_rect rect;
    bool rotated, nearest;
    int offset[2], size[2];
    float units[2], draw[2], extent[2], pivot[2], slice[4];
    struct atlasd_box realrect;
};
struct atlasd_mesh {
    const float *vertices;
    const uint16_t *indices;
    int vertex_count, index_count;
};
struct atlasd_vertex { float x, y, u, v; uint8_t r, g, b, a; };
struct atlasd_quad { void *texture; struct atlasd_vertex corners[4]; };
struct atlasd_pose;
struct atlasd_grid { float width, height, margin, spacing; };
struct atlasd_text_style { float width; unsigned align; float line_spacing; };
struct atlasd_text_size { float width, height; int lines; float line_height, baseline; };
struct atlasd_problem { const char *path; int line; const char *message; };

struct atlasd_client *atlasd_open_sized(const struct atlasd_options *, size_t,
                                        struct atlasd_error *, size_t);
void atlasd_close(struct atlasd_client *);
bool atlasd_poll(struct atlasd_client *);
bool atlasd_sync_sized(struct atlasd_client *, int, struct atlasd_error *, size_t);
bool atlasd_is_loading(struct atlasd_client *);
const char *atlasd_trouble(const struct atlasd_client *);
const struct atlasd_problem *atlasd_problems(const struct atlasd_client *, size_t *);
struct atlasd_atlas *atlasd_load(struct atlasd_client *, const char *);
void atlasd_release(struct atlasd_atlas *);
struct atlasd_sprite *atlasd_lookup(struct atlasd_atlas *, const char *);
struct atlasd_sprite *atlasd_image(struct atlasd_client *, const char *);
struct atlasd_sprite *atlasd_crop(struct atlasd_sprite *, float, float, float, float);
void atlasd_release_sprite(struct atlasd_sprite *);
bool atlasd_sprite_check_sized(const struct atlasd_sprite *, struct atlasd_error *, size_t);
bool atlasd_sprite_frame_sized(const struct atlasd_sprite *, struct atlasd_frame *, size_t);
bool atlasd_sprite_mesh_sized(const struct atlasd_sprite *, struct atlasd_mesh *, size_t);
bool atlasd_sprite_quad_sized(const struct atlasd_sprite *, const struct atlasd_pose *, size_t,
                              struct atlasd_quad *, size_t);
int atlasd_sprite_slices_sized(const struct atlasd_sprite *, float, float, float, float,
                               struct atlasd_quad *, size_t);
bool atlasd_tile_quad_sized(const struct atlasd_sprite *, struct atlasd_grid, int,
                            const struct atlasd_pose *, size_t, struct atlasd_quad *, size_t);
struct atlasd_font *atlasd_load_font(struct atlasd_client *, const char *);
void atlasd_release_font(struct atlasd_font *);
bool atlasd_font_check_sized(const struct atlasd_font *, struct atlasd_error *, size_t);
bool atlasd_font_measure_sized(const struct atlasd_font *, const char *,
                               const struct atlasd_text_style *, size_t,
                               struct atlasd_text_size *, size_t);
size_t atlasd_font_quads_sized(const struct atlasd_font *, const char *,
                               const struct atlasd_text_style *, size_t, const struct atlasd_pose *,
                               size_t, struct atlasd_quad *, size_t, size_t);
struct atlasd_animation *atlasd_lookup_animation(struct atlasd_atlas *, const char *);
struct atlasd_sprite *atlasd_animation_frame(const struct atlasd_animation *, double);
double atlasd_animation_length(const struct atlasd_animation *);
struct atlasd_file *atlasd_read(struct atlasd_client *, const char *,
                                void (*)(void *, struct atlasd_file *, const char *), void *);
const void *atlasd_file_bytes(const struct atlasd_file *, size_t *);
void atlasd_release_file(struct atlasd_file *, void *);
]])

local atlasd = {}
local C -- The library, once a client has been opened.

-- For arguments and results, so that drawing allocates nothing.
local why, WHY_SIZE = ffi.new("struct atlasd_error"), ffi.sizeof("struct atlasd_error")
local frame, FRAME_SIZE = ffi.new("struct atlasd_frame"), ffi.sizeof("struct atlasd_frame")
local quad_capacity, QUAD_SIZE = 9, ffi.sizeof("struct atlasd_quad")
local quads = ffi.new("struct atlasd_quad[?]", quad_capacity)
local grid = ffi.new("struct atlasd_grid")
local style, text_size = ffi.new("struct atlasd_text_style"), ffi.new("struct atlasd_text_size")
local count = ffi.new("size_t[1]")

local function fail(message)
    error("atlasd: " .. message, 0)
end

local function address(pointer)
    return tonumber(ffi.cast("uintptr_t", pointer))
end

---- Finding the library and the art ----

local LIBRARY_NAMES = {
    Windows = { "atlasd.dll", "libatlasd.dll", "libatlasd-1.dll" },
    OSX = { "libatlasd.dylib", "libatlasd.1.dylib" },
    other = { "libatlasd.so", "libatlasd.so.1" },
}

local function load_library()
    local chosen = os.getenv("ATLASD_LIBRARY")
    if chosen and chosen ~= "" then
        return ffi.load(chosen)
    end
    local files, reasons = love.filesystem, {}
    for _, folder in ipairs({ files.getSource() .. "/", files.getSourceBaseDirectory() .. "/", "" })
    do
        for _, name in ipairs(LIBRARY_NAMES[ffi.os] or LIBRARY_NAMES.other) do
            local loaded, library = pcall(ffi.load, folder .. name)
            if loaded then
                return library
            end
            reasons[#reasons + 1] = library
        end
    end
    fail("the library is neither beside the game nor on the system:\n"
        .. table.concat(reasons, "\n"))
end

local function is_built_folder(path)
    local index = io.open(path .. "/index.json")
    return index and index:close()
end

local function remove_tree(path)
    for _, name in ipairs(love.filesystem.getDirectoryItems(path)) do
        remove_tree(path .. "/" .. name)
    end
    love.filesystem.remove(path)
end

-- Objects are named by their content, so one that is there in full is right.
local function mirror(from, to)
    local files = love.filesystem
    local source, copy = files.getInfo(from), files.getInfo(to)
    if source.type == "directory" then
        files.createDirectory(to)
        for _, name in ipairs(files.getDirectoryItems(from)) do
            mirror(from .. "/" .. name, to .. "/" .. name)
        end
        for _, name in ipairs(files.getDirectoryItems(to)) do
            if not files.getInfo(from .. "/" .. name) then
                remove_tree(to .. "/" .. name)
            end
        end
    elseif not (copy and copy.size == source.size and from:find("/objects/[^/]*$")) then
        local written, reason = files.write(to, assert(files.newFileData(from)))
        if not written then
            fail("cannot unpack " .. from .. ": " .. reason)
        end
    end
end

-- The library reads on a thread of its own, where Lua cannot run, and so needs a real folder.
local function locate(url)
    local files = love.filesystem
    if not url or url:find(":") or url:find("^/") then
        return url
    end
    local folder = url:gsub("^%./", ""):gsub("/+$", "")
    local home = files.getInfo(folder .. "/index.json")
        and files.getRealDirectory(folder .. "/index.json")
    local path = (home or files.getSourceBaseDirectory()) .. "/" .. folder
    if is_built_folder(path) then
        return path
    elseif not home then
        return url
    end
    local copy = "atlasd-unpacked/" .. folder
    mirror(folder, copy)
    return files.getSaveDirectory() .. "/" .. copy
end

---- Pages ----

local PIXEL_FORMATS = { rgba8 = "rgba8", rgba4444 = "rgba4", rgb565 = "rgb565" }

local pages, pages_made = {}, 0 -- By the number that the library holds as their texture.
local callback_error

local function image_data_of(texels)
    local name, level = ffi.string(texels.format), texels.levels[0]
    local format = PIXEL_FORMATS[name]
        or fail("LÖVE cannot patch " .. name .. " pages: use a profile without that format")
    local data = love.image.newImageData(level.rect.width, level.rect.height, format)
    ffi.copy(data:getPointer(), level.data, level.size)
    return data
end

local function create_page(_, page, texels)
    local data = image_data_of(texels)
    local image = love.graphics.newImage(data)
    image:setWrap(page["repeat"] and "repeat" or "clamp")
    pages_made = pages_made + 1
    pages[pages_made] = {
        image = image,
        data = data,
        width = page.width,
        height = page.height,
        premultiplied = page.premultiplied,
        all_nearest = page.nearest,
        filter = { image:getFilter() },
    }
    return ffi.cast("void *", pages_made)
end

local function patch_page(_, texture, texels)
    local page, rect = pages[address(texture)], texels.levels[0].rect
    local patch = image_data_of(texels)
    page.image:replacePixels(patch, 1, 1, rect.x, rect.y)
    -- LÖVE makes the texture again from this when the window's mode changes.
    page.data:paste(patch, rect.x, rect.y, 0, 0, rect.width, rect.height)
    patch:release()
end

local function destroy_page(_, texture)
    local page = pages[address(texture)]
    pages[address(texture)] = nil
    page.image:release()
    page.data:release()
end

-- An error must not unwind through the library, so it is kept until the library has returned.
local function guarded(callback)
    return function(...)
        local succeeded, result = pcall(callback, ...)
        if succeeded then
            return result
        end
        callback_error = callback_error or result
        return nil
    end
end

-- LuaJIT never frees a callback, so all clients share these. They are the GPU forms because a
-- callback cannot take a struct by value, as update_texture does.
local options_template = ffi.new("struct atlasd_options", {
    create_gpu_texture = guarded(create_page),
    update_gpu_texture = guarded(patch_page),
    destroy_texture = guarded(destroy_page),
})

-- Compiled code must not call a C function that calls back, so all such calls go through here.
local function call_with_callbacks(name, ...)
    local result = C[name](...)
    local problem = callback_error
    callback_error = nil
    if problem then
        error(problem, 0)
    end
    return result
end
jit.off(call_with_callbacks)

---- Drawing ----

local viewport, placement

-- Pixel art may share a page with smooth art, which keeps the game's default filter.
local function set_filter(page, nearest)
    if page.is_nearest == nearest then
        return
    end
    page.is_nearest = nearest
    if nearest then
        page.image:setFilter("nearest", "nearest")
    else
        page.image:setFilter(unpack(page.filter))
    end
end

-- As an Image with a Quad, which LÖVE batches by itself. The corners must be upright.
local function draw_corners(page, corners)
    local first, opposite = corners[0], corners[2]
    local across, down = opposite.x - first.x, opposite.y - first.y
    local width = math.abs(opposite.u - first.u) * page.width
    local height = math.abs(opposite.v - first.v) * page.height
    viewport:setViewport(math.min(first.u, opposite.u) * page.width, first.v * page.height,
        width, height, page.width, page.height)
    if first.u > opposite.u then -- Stored a quarter turn clockwise.
        love.graphics.draw(page.image, viewport, first.x, opposite.y, -math.pi / 2,
            down / width, across / height)
    else
        love.graphics.draw(page.image, viewport, first.x, first.y, 0, across / width, down / height)
    end
end

local function draw_quad(quad, nearest)
    local graphics, page = love.graphics, pages[address(quad.texture)]
    set_filter(page, nearest or page.all_nearest)
    if page.premultiplied then
        local mode, alpha_mode = graphics.getBlendMode()
        if alpha_mode == "alphamultiply" then
            local r, g, b, a = graphics.getColor()
            graphics.setBlendMode(mode, "premultiplied")
            graphics.setColor(r * a, g * a, b * a, a)
            draw_corners(page, quad.corners)
            graphics.setColor(r, g, b, a)
            graphics.setBlendMode(mode, alpha_mode)
            return
        end
    end
    draw_corners(page, quad.corners)
end

-- Draws the first of `quads`. From x on, it takes what love.graphics.draw does.
local function draw_quads(quad_count, nearest, x, y, ...)
    local transform = type(x) == "userdata" and x
        or placement:setTransformation(x or 0, y or 0, ...)
    love.graphics.push()
    love.graphics.applyTransform(transform)
    for i = 0, quad_count - 1 do
        draw_quad(quads[i], nearest)
    end
    love.graphics.pop()
end

---- Objects ----

local function class()
    local methods = {}
    methods.__index = methods
    return methods
end

local Client, Atlas, File = class(), class(), class()
local Sprite, Animation, Font = class(), class(), class()

-- Each object refers to its client, which therefore outlives it.
local function wrap(methods, client, handle, release)
    if handle == nil then
        fail("out of memory")
    end
    return setmetatable({ client = client, handle = handle, give_back = release }, methods)
end

local function handle_of(object)
    if not object.client.is_open then
        error("atlasd: the client is closed", 3)
    end
    return object.handle
end

local function checked_name(name)
    if type(name) ~= "string" then
        error("atlasd: a name must be a string, not " .. type(name), 3)
    end
    return name
end

-- Gives back the hold that made this object. A second call does nothing.
local function release(self)
    local give_back = self.give_back
    self.give_back = nil
    if give_back and self.client.is_open then
        give_back(self.handle)
    end
end
Atlas.release, File.release, Sprite.release, Font.release = release, release, release, release

-- `check` is the library's call for that kind of handle.
local function checked(check, handle)
    if check(handle, why, WHY_SIZE) then
        return true
    end
    return nil, ffi.string(why.message)
end

-- Says once why something that is drawn does not show.
local function report_missing(client, check, handle)
    local key = address(handle)
    if client.missing[key] or C.atlasd_is_loading(client.handle) then
        return
    end
    local exists, reason = checked(check, handle)
    if not exists then
        client.missing[key] = true
        client.onMessage(reason)
    end
end

---- Sprites ----

local function draw_sprite_quads(client, sprite, quad_count, ...)
    local exists = C.atlasd_sprite_frame_sized(sprite, frame, FRAME_SIZE)
    draw_quads(quad_count, frame.nearest, ...)
    if not exists then
        report_missing(client, C.atlasd_sprite_check_sized, sprite)
    end
end

local function draw_sprite(client, sprite, ...)
    local shows = C.atlasd_sprite_quad_sized(sprite, nil, 0, quads, QUAD_SIZE)
    draw_sprite_quads(client, sprite, shows and 1 or 0, ...)
end

local function frame_of(sprite)
    C.atlasd_sprite_frame_sized(sprite, frame, FRAME_SIZE)
    return frame
end

function Sprite:draw(...)
    draw_sprite(self.client, handle_of(self), ...)
end

function Sprite:drawSlices(x, y, width, height)
    local sprite = handle_of(self)
    draw_sprite_quads(self.client, sprite,
        C.atlasd_sprite_slices_sized(sprite, x, y, width, height, quads, QUAD_SIZE))
end

function Sprite:drawTile(tiles, number, ...)
    local sprite = handle_of(self)
    grid.width, grid.height = tiles.width, tiles.height
    grid.margin, grid.spacing = tiles.margin or 0, tiles.spacing or 0
    local shows = C.atlasd_tile_quad_sized(sprite, grid, number - 1, nil, 0, quads, QUAD_SIZE)
    draw_sprite_quads(self.client, sprite, shows and 1 or 0, ...)
end

function Sprite:getDimensions()
    local extent = frame_of(handle_of(self)).extent
    return extent[0], extent[1]
end

function Sprite:getPivot()
    local pivot = frame_of(handle_of(self)).pivot
    return pivot[0], pivot[1]
end

-- In the form of love.math.triangulate, and from the pivot, as Sprite:draw places the picture.
function Sprite:getTriangles()
    local sprite, mesh = handle_of(self), ffi.new("struct atlasd_mesh")
    if not C.atlasd_sprite_mesh_sized(sprite, mesh, ffi.sizeof(mesh)) then
        return nil
    end
    local triangles, pivot = {}, frame_of(sprite).pivot
    for first = 0, mesh.index_count - 1, 3 do
        local triangle = {}
        for i = 0, 5 do
            local vertex, axis = mesh.indices[first + math.floor(i / 2)], i % 2
            triangle[i + 1] = mesh.vertices[2 * vertex + axis] - pivot[axis]
        end
        triangles[#triangles + 1] = triangle
    end
    return triangles
end

function Sprite:crop(x, y, width, height)
    if not (width > 0 and height > 0) then
        error("atlasd: a crop needs a width and a height above 0", 2)
    end
    return wrap(Sprite, self.client, C.atlasd_crop(handle_of(self), x, y, width, height))
end

function Sprite:check()
    return checked(C.atlasd_sprite_check_sized, handle_of(self))
end

function Animation:draw(seconds, ...)
    draw_sprite(self.client, C.atlasd_animation_frame(handle_of(self), seconds), ...)
end

function Animation:getFrame(seconds)
    return wrap(Sprite, self.client, C.atlasd_animation_frame(handle_of(self), seconds))
end

function Animation:getDuration()
    return C.atlasd_animation_length(handle_of(self))
end

function Atlas:sprite(name)
    return wrap(Sprite, self.client, C.atlasd_lookup(handle_of(self), checked_name(name)))
end

function Atlas:animation(name)
    local animation = C.atlasd_lookup_animation(handle_of(self), checked_name(name))
    return wrap(Animation, self.client, animation)
end

---- Text and other files ----

local ALIGNMENTS = { left = 0, center = 1, right = 2 }

function Font:printf(text, x, y, limit, align, ...)
    local font = handle_of(self)
    text = tostring(text)
    style.width = limit or 0
    style.align = ALIGNMENTS[align or "left"]
        or error("atlasd: align must be left, center or right", 2)
    if #text > quad_capacity then -- No text has more quads than bytes.
        quad_capacity = 2 * #text
        quads = ffi.new("struct atlasd_quad[?]", quad_capacity)
    end
    local quad_count = tonumber(C.atlasd_font_quads_sized(font, text, style, ffi.sizeof(style), nil,
        0, quads, QUAD_SIZE, quad_capacity))
    draw_quads(quad_count, false, x, y, ...)
    if quad_count == 0 then
        report_missing(self.client, C.atlasd_font_check_sized, font)
    end
end

function Font:print(text, x, y, ...)
    self:printf(text, x, y, nil, nil, ...)
end

function Font:getDimensions(text, limit)
    style.width = limit or 0
    C.atlasd_font_measure_sized(handle_of(self), tostring(text), style, ffi.sizeof(style),
        text_size, ffi.sizeof(text_size))
    return text_size.width, text_size.height
end

function Font:check()
    return checked(C.atlasd_font_check_sized, handle_of(self))
end

function File:getString()
    local bytes = C.atlasd_file_bytes(handle_of(self), count)
    return bytes ~= nil and ffi.string(bytes, count[0]) or nil
end

---- Clients ----

function Client:load(name)
    return wrap(Atlas, self, C.atlasd_load(handle_of(self), checked_name(name)), C.atlasd_release)
end

function Client:image(name)
    local sprite = C.atlasd_image(handle_of(self), checked_name(name))
    return wrap(Sprite, self, sprite, C.atlasd_release_sprite)
end

function Client:font(name)
    local font = C.atlasd_load_font(handle_of(self), checked_name(name))
    return wrap(Font, self, font, C.atlasd_release_font)
end

function Client:read(name)
    local file = C.atlasd_read(handle_of(self), checked_name(name), nil, nil)
    return wrap(File, self, file, function(handle) C.atlasd_release_file(handle, nil) end)
end

function Client:isLoading()
    return C.atlasd_is_loading(handle_of(self))
end

function Client:getProblems()
    local client, messages = handle_of(self), {}
    local trouble = C.atlasd_trouble(client)
    if trouble ~= nil then
        messages[1] = ffi.string(trouble)
    end
    local problems = C.atlasd_problems(client, count)
    for i = 0, tonumber(count[0]) - 1 do
        local problem = problems[i]
        messages[#messages + 1] = ("%s%s: %s"):format(ffi.string(problem.path),
            problem.line > 0 and ":" .. problem.line or "", ffi.string(problem.message))
    end
    return messages
end

local function report_new_problems(client)
    local known = client.problems
    client.problems = {}
    for _, message in ipairs(client:getProblems()) do
        client.problems[message] = true
        if not known[message] then
            client.onMessage(message)
        end
    end
end

function Client:update()
    local arrived = call_with_callbacks("atlasd_poll", handle_of(self))
    if arrived then
        report_new_problems(self)
    end
    return arrived
end

function Client:sync(seconds)
    local timeout_ms = math.max(0, math.min(1000 * (seconds or 30), 2 ^ 31 - 1))
    local synced = call_with_callbacks("atlasd_sync_sized", handle_of(self), timeout_ms, why,
        WHY_SIZE)
    local reason = not synced and ffi.string(why.message) or nil
    report_new_problems(self)
    return synced or nil, reason
end

function Client:close()
    if self.is_open then
        self.is_open = false
        call_with_callbacks("atlasd_close", self.handle)
    end
end

local function print_message(message)
    print("atlasd: " .. message)
end

local OPTIONS = {
    url = "url",
    profile = "profile",
    name = "name",
    placeholder = "placeholder",
    cacheFolder = "cache_folder",
    memoryBudget = "memory_budget",
    uploadBudget = "upload_budget",
}

-- Takes a URL or a folder, a table of options, or nothing.
function atlasd.open(settings)
    settings = type(settings) == "string" and { url = settings } or settings or {}
    local options = ffi.new("struct atlasd_options", options_template)
    for key, value in pairs(settings) do
        if OPTIONS[key] then
            options[OPTIONS[key]] = value
        elseif key ~= "onMessage" then
            error("atlasd: there is no option " .. tostring(key), 2)
        end
    end
    C = C or load_library()
    viewport = viewport or love.graphics.newQuad(0, 0, 1, 1, 1, 1)
    placement = placement or love.math.newTransform()

    local client = setmetatable({
        url = locate(settings.url), -- Kept here, since C's pointer does not keep it.
        settings = settings,
        onMessage = settings.onMessage or print_message,
        problems = {},
        missing = {},
    }, Client)
    options.url = client.url
    -- The program is LÖVE for every game.
    local name = settings.name or love.filesystem.getIdentity() .. " (LÖVE)"
    options.name = name
    client.handle = C.atlasd_open_sized(options, ffi.sizeof(options), why, WHY_SIZE)
    if client.handle == nil then
        error("atlasd: " .. ffi.string(why.message), 2)
    end
    client.client, client.is_open = client, true

    -- Tables have no finalizers. This one is newer than the library's, and so runs before it when
    -- LÖVE quits or restarts: the client's threads end before their code is unloaded.
    client.finalizer = newproxy(true)
    getmetatable(client.finalizer).__gc = function() client:close() end
    return client
end

return atlasd
