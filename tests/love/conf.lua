function love.conf(settings)
    settings.identity = "atlasd-test"
    settings.window.width, settings.window.height = 320, 240
    settings.modules.audio, settings.modules.sound = false, false
end

-- In place of the blue screen, which would wait for a key.
function love.errorhandler(message)
    io.stderr:write(debug.traceback(tostring(message)), "\n")
    os.exit(1)
end
