-- Prints C that compiles only if the module's declarations agree with atlasd.h.
local ffi = require("ffi")

-- The library owns these or is told their size, so the module may know just their first members.
local MAY_GROW = {
    atlasd_page = true,
    atlasd_options = true,
    atlasd_frame = true,
    atlasd_quad = true,
    atlasd_text_style = true,
    atlasd_text_size = true,
}

local declare, declarations = ffi.cdef, nil
function ffi.cdef(text) -- luacheck: ignore 122
    declarations = text
    declare(text)
end
require("atlasd")

local function check(condition, ...)
    condition = condition:format(...)
    print(('_Static_assert(%s, "%s");'):format(condition, condition))
end

local function check_struct(name, body)
    local struct = "struct " .. name
    print(("struct lua_%s %s;"):format(name, body))
    check("sizeof(%s) %s %d", struct, MAY_GROW[name] and ">=" or "==", ffi.sizeof(struct))
    for word in body:gmatch("[%a_][%w_]*") do
        local offset = ffi.offsetof(struct, word)
        if offset then
            check("offsetof(%s, %s) == %d", struct, word, offset)
            check("_Generic(&((%s *)0)->%s, __typeof__(&((struct lua_%s *)0)->%s): 1)", struct,
                word, name, word)
        end
    end
    return ""
end

print("#include <atlasd.h>")
check("ATLASD_LEFT == 0 && ATLASD_CENTRE == 1 && ATLASD_RIGHT == 2")
local functions = declarations:gsub("struct ([%w_]+) (%b{});", check_struct)
for name in functions:gmatch("(atlasd_[%w_]+)%(") do
    check("sizeof &%s", name)
end
print(functions) -- A second declaration that differs is an error.
io.stdout:flush()
os.exit(0)
