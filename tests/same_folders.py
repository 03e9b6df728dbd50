"""Names the files in which two built folders differ, other than in how a PNG is compressed."""

import pathlib
import re
import sys
import zlib

RGB, INDEXED, RGBA = 2, 3, 6


def parse(png):
    """Its chunks by type, with the rows inflated."""
    at, chunks = 8, {}
    while at < len(png):
        end = at + 8 + int.from_bytes(png[at : at + 4], "big")
        kind = png[at + 4 : at + 8].decode()
        chunks[kind] = chunks.get(kind, b"") + png[at + 8 : end]
        at = end + 4
    return chunks | {"IDAT": zlib.decompress(chunks["IDAT"])}


def guess(kind, left, up, corner):
    if kind == 4:
        return min(left, up, corner, key=lambda value: abs(left + up - corner - value))
    return (0, left, up, (left + up) // 2)[kind]


def texels(chunks):
    """Slow, and only for what atlasd writes: 8 bits a channel, and no interlacing."""
    header, rows = chunks["IHDR"], chunks["IDAT"]
    step = {RGB: 3, INDEXED: 1, RGBA: 4}[header[9]]
    size = step * int.from_bytes(header[:4], "big")
    above, samples = bytes(step + size), bytearray()
    for start in range(0, len(rows), size + 1):
        row = bytearray(step) + rows[start + 1 : start + 1 + size]
        for i in range(step, step + size):
            row[i] = (row[i] + guess(rows[start], row[i - step], above[i], above[i - step])) % 256
        samples += row[step:]
        above = row
    if header[9] == INDEXED:
        palette, alphas = chunks["PLTE"], chunks.get("tRNS", b"").ljust(256, b"\xff")
        samples = b"".join(palette[3 * i : 3 * i + 3] + alphas[i : i + 1] for i in samples)
    elif header[9] == RGB:
        samples = b"".join(samples[i : i + 3] + b"\xff" for i in range(0, len(samples), 3))
    return header[:8], samples


def are_same(paths):
    if not all(path.is_file() for path in paths):
        return False
    one, other = (path.read_bytes() for path in paths)
    if paths[0].name == ".atlasd-files":
        one, other = (re.sub(rb' [0-9a-f]{32}"', b"", listing) for listing in (one, other))
    if one == other or not one.startswith(b"\x89PNG"):
        return one == other
    one, other = parse(one), parse(other)
    return one == other or texels(one) == texels(other)


folders = [pathlib.Path(name) for name in sys.argv[1:]]
names = {path.relative_to(top) for top in folders for path in top.rglob("*") if path.is_file()}
different = [name for name in sorted(names) if not are_same([top / name for top in folders])]
for name in different:
    print(f"{name} differs")
sys.exit(bool(different))
