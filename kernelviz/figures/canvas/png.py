"""Pixels as a lossless PNG, for a slider. Pillow's row filters would take most of a redraw."""

import struct

import numpy as np
from PIL import Image

try:
    from isal import isal_zlib as zlib
except ImportError:  # it has no build for Windows on Arm, or for Python in a browser
    import zlib  # type: ignore[no-redef]


def encode(pixels: np.ndarray) -> bytes:
    """`pixels` holds opaque RGBA bytes, height × width × 4."""
    height, width, _ = pixels.shape
    rgb = Image.fromarray(pixels).tobytes("raw", "RGB")
    rows = np.zeros((height, 1 + 3 * width), np.uint8)  # each row opens with 0, "no filter"
    rows[:, 1:] = np.frombuffer(rgb, np.uint8).reshape(height, -1)
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # 8-bit RGB
    chunks = (b"IHDR", header), (b"IDAT", zlib.compress(rows.data, 2)), (b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(*chunk) for chunk in chunks)


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
