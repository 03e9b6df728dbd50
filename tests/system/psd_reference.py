"""psd_reference.py FOLDER: lists the Photoshop files there, and writes the flattened picture of the
Nth as N.png, as psd-tools reads it with no profile applied. It writes none if there is none to read.
"""

import logging
import pathlib
import sys
import warnings

import numpy
from PIL import Image, ImageCms
from psd_tools import PSDImage
from psd_tools.api.numpy_io import has_transparency
from psd_tools.constants import ColorMode, Tag
from psd_tools.psd import tagged_blocks


def image_of(values, mode):
    return Image.fromarray(numpy.rint(values.clip(0, 1) * 255).astype(numpy.uint8), mode)


def picture_of(psd):
    if psd.color_mode in (ColorMode.BITMAP, ColorMode.INDEXED):
        return psd.topil()
    values = psd.numpy().copy()
    if psd.color_mode == ColorMode.LAB:
        values[:, :, 1:] = (values[:, :, 1:] + 128 / 255) % (256 / 255)  # Pillow's are signed.
        profiles = ImageCms.createProfile("LAB"), ImageCms.createProfile("sRGB")
        exact = ImageCms.FLAGS["NOTPRECALC"]
        return ImageCms.profileToProfile(
            image_of(values, "LAB"), *profiles, outputMode="RGB", flags=exact
        )
    if not has_transparency(psd):
        # numpy() would take a saved selection for a matte.
        if psd.color_mode == ColorMode.RGB and psd.channels > 3:
            return Image.merge("RGB", [psd.topil(channel) for channel in range(3)])
        if psd.color_mode == ColorMode.RGB:
            return image_of(values, "RGB")
        return image_of(values[:, :, 0], "L")
    if psd.color_mode == ColorMode.RGB:
        return image_of(values, "RGBA")
    # It takes the white matte off RGB alone.
    grey, alpha = values[:, :, 0], values[:, :, 1]
    values[:, :, 0] = (grey + alpha - 1) / numpy.maximum(alpha, 1 / 255)
    return image_of(values, "LA")


def main():
    logging.disable()
    warnings.simplefilter("ignore")
    del tagged_blocks.TYPES[Tag.METADATA_SETTING]  # It cannot read Photoshop Elements'.
    for number, path in enumerate(sorted(pathlib.Path(sys.argv[1]).rglob("*.ps[db]"))):
        print(path)
        psd = PSDImage.open(path)
        try:
            if psd.has_preview():
                picture_of(psd).convert("RGBA").save(f"{number}.png")
        except AssertionError:  # The pixels are cut off.
            pass


main()
