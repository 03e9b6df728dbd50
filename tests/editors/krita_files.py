"""Run by kritarunner: saves documents of many kinds in the working directory."""
import os
import random
import struct
import time
from xml.etree import ElementTree
from zipfile import ZipFile

from krita import InfoObject, Krita

WIDTH, HEIGHT = 150, 100
MODES = """normal multiply screen overlay darken lighten dodge burn hard_light soft_light
    soft_light_svg diff exclusion hue saturation color luminize add linear_dodge subtract divide
    linear_burn vivid_light pin_light hard_mix_photoshop grain_merge grain_extract behind
    erase destination-in destination-atop""".split()
MODES += ["hard mix", "linear light", "darker color", "lighter color"]
SRGB = "sRGB-elle-V2-srgbtrc.icc"
LINEAR = "sRGB-elle-V2-g10.icc"

DOCTYPE = b"<!DOCTYPE DOC PUBLIC '-//KDE//DTD krita 2.0//EN' 'krita-2.0.dtd'>"

krita = Krita.instance()
krita.setBatchmode(True)


def paint(document, parent, name, seed, box=(10, 5, 120, 80)):
    """Adds a layer of coloured blocks, of which some are translucent."""
    layer = document.createNode(name, "paintlayer")
    parent.addChildNode(layer, None)
    chance = random.Random(seed)
    blocks = [
        struct.pack("4B", *(chance.randrange(256) for _ in range(3)), chance.choice(alphas))
        for alphas in [(255, 255, 255, 160, 70, 0)] * 997
    ]
    x, y, width, height = box
    pixels = (blocks[(i // width // 8 * 31 + i % width // 8) % 997] for i in range(width * height))
    layer.setPixelData(b"".join(pixels), x, y, width, height)
    return layer


def add_group(document, parent, name):
    group = document.createGroupLayer(name)
    parent.addChildNode(group, None)
    return group


def begin():
    """A document whose one top-level group, All, is therefore its whole picture."""
    document = krita.createDocument(WIDTH, HEIGHT, "test", "RGBA", "U8", SRGB, 72.0)
    document.setBatchmode(True)
    document.setBackgroundColor(document.backgroundColor().fromRgb(0, 0, 0, 0))
    for layer in document.topLevelNodes():
        layer.setVisible(False)
    return document, add_group(document, document.rootNode(), "All")


def save(document, *names):
    document.refreshProjection()
    document.waitForDone()
    for name in names:
        document.exportImage(os.path.abspath(name), InfoObject())
    document.close()


def scene(seed):
    document, top = begin()
    paint(document, top, "Back", seed, (-20, -70, 160, 160))
    faded = add_group(document, top, "Faded")
    paint(document, faded, "Moved", 2).move(-13, 21)
    paint(document, faded, "Faint", 3, (70, 0, 100, 50)).setOpacity(99)
    faded.setOpacity(200)
    paint(document, top, "Hidden", 4).setVisible(False)
    return document, top


def save_structures():
    save(scene(1)[0], "scene.kra", "scene.ora", "scene.psd", "archive.krz")

    for mode in "normal", "multiply":
        document, top = scene(1)
        layer = paint(document, top, "Shade", 6, (0, 0, WIDTH, HEIGHT))
        layer.setInheritAlpha(True)
        layer.setBlendingMode(mode)
        save(document, f"inherit-{mode}.kra", *(["inherit.ora"] if mode == "normal" else []))

    for opacity in 255, 128:
        document, top = scene(1)
        group = add_group(document, top, "Through")
        group.setPassThroughMode(True)
        group.setOpacity(opacity)
        paint(document, group, "Shade", 7).setBlendingMode("multiply")
        paint(document, group, "Light", 8).setBlendingMode("screen")
        save(document, f"through-{opacity}.kra", f"through-{opacity}.ora")


def save_modes():
    for mode in MODES:
        document, top = begin()
        paint(document, top, "Back", 1)
        layer = paint(document, top, "Front", 2, (25, 18, 120, 80))
        layer.setBlendingMode(mode)
        layer.setOpacity(230)
        save(document, f"mode-{mode}.kra", f"mode-{mode}.ora")


def save_spaces():
    spaces = {
        "rgb16": ("RGBA", "U16", SRGB),
        "rgb16-linear": ("RGBA", "U16", LINEAR),
        "half": ("RGBA", "F16", LINEAR),
        "float": ("RGBA", "F32", LINEAR),
        "wide": ("RGBA", "U8", "ClayRGB-elle-V2-g22.icc"),
        "grey8": ("GRAYA", "U8", "Gray-D50-elle-V2-srgbtrc.icc"),
        "grey16": ("GRAYA", "U16", "Gray-D50-elle-V2-g10.icc"),
        "cmyk8": ("CMYKA", "U8", ""),
        "cmyk16": ("CMYKA", "U16", ""),
        "lab": ("LABA", "U16", ""),
    }
    for name, (model, depth, profile) in spaces.items():
        for kind in "one", "many":
            document, top = scene(1) if kind == "many" else begin()
            paint(document, top, "Only", 9)
            document.setColorSpace(model, depth, profile or krita.profiles(model, depth)[0])
            save(document, f"{kind}-{name}.kra")


def mask_tiles():
    """Two tiles of a ramp, as Krita stores them unpacked."""
    ramp = bytes(i % 64 * 4 for i in range(64 * 64))
    tiles = (b"%d,0,LZF,4097\n\0%s" % (x, ramp) for x in (0, 64))
    return b"VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE 1\nDATA 2\n" + b"".join(tiles)


def save_masks():
    """Krita 5.1's scripts cannot make a mask, so it opens a file that has some, and saves that."""
    ElementTree.register_namespace("", "http://www.calligra.org/DTD/krita")
    with ZipFile("scene.kra") as scene_file, ZipFile("masks.kra", "w") as file:
        outline = ElementTree.fromstring(scene_file.read("maindoc.xml"))
        for name, outside, visible in ("Back", 255, 1), ("Faded", 0, 1), ("Moved", 0, 0):
            layer = outline.find(f".//*[@name='{name}']")
            masks = layer[0] if len(layer) else ElementTree.SubElement(layer, "masks")
            mask = dict(nodetype="transparencymask", name=f"{name} mask", filename=name)
            ElementTree.SubElement(masks, "mask", mask, x="7", y="-4", visible=str(visible))
            file.writestr(f"test/layers/{name}.pixelselection", mask_tiles())
            file.writestr(f"test/layers/{name}.pixelselection.defaultpixel", bytes([outside]))
        text = DOCTYPE + ElementTree.tostring(outline)
        for name in scene_file.namelist():
            file.writestr(name, text if name == "maindoc.xml" else scene_file.read(name))
    document = krita.openDocument(os.path.abspath("masks.kra"))
    document.setBatchmode(True)
    save(document, "masks.kra")


def save_all(_arguments):
    save_structures()
    save_modes()
    save_spaces()
    save_masks()


def save_edits(_arguments):
    """Saves one scene, and then one with another back layer, each when a file says to."""
    for turn, seed in enumerate((1, 11)):
        while not os.path.exists(f"../start-{turn}"):
            time.sleep(0.05)
        save(scene(seed)[0], "krita.kra", "krita.ora", "krita.psd")
        open(f"../saved-{turn}", "x").close()
