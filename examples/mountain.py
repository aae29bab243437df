"""Draws mountain.png, the heightmap of the demo. It needs only Python."""

import math
import random
import struct
import zlib
from pathlib import Path

SIDE = 96

# Each ridge is a line of points: east and south from 0 to 1, and the height there.
SUMMIT = (0.42, 0.40, 1.0)
EAST_PEAK = (0.70, 0.30, 0.66)
SOUTH_PEAK = (0.26, 0.68, 0.60)
RIDGES = [
    [SUMMIT, (0.58, 0.32, 0.56), EAST_PEAK, (0.86, 0.42, 0.24)],
    [SUMMIT, (0.31, 0.56, 0.52), SOUTH_PEAK, (0.27, 0.88, 0.20)],
    [SUMMIT, (0.55, 0.52, 0.60), (0.68, 0.62, 0.36), (0.80, 0.74, 0.12)],
    [SUMMIT, (0.30, 0.28, 0.58), (0.17, 0.18, 0.22)],
    [EAST_PEAK, (0.74, 0.13, 0.20)],
]


def noise(x: float, y: float, seed: int) -> float:
    """Gradient noise, from about -1 to 1."""

    def corner(i: int, j: int) -> float:
        angle = random.Random(f"{seed} {i} {j}").random() * math.tau
        weight = smoothstep(1 - abs(x - i)) * smoothstep(1 - abs(y - j))
        return weight * (math.cos(angle) * (x - i) + math.sin(angle) * (y - j))

    west, north = math.floor(x), math.floor(y)
    return 1.6 * sum(corner(west + i, north + j) for i in (0, 1) for j in (0, 1))


def smoothstep(t: float) -> float:
    t = min(max(t, 0.0), 1.0)
    return t * t * (3 - 2 * t)


def flank(x: float, y: float, a: tuple[float, ...], b: tuple[float, ...]) -> float:
    """The height of the slope beneath the ridge from a to b."""
    points = ([p + (q - p) * step / 24 for p, q in zip(a, b, strict=True)] for step in range(25))
    return max(top * math.exp(-math.hypot(x - u, y - v, 0.008) / 0.175) for u, v, top in points)


def height(x: float, y: float) -> float:
    u, v = x + 0.025 * noise(6 * x, 6 * y, 1), y + 0.025 * noise(6 * x, 6 * y, 2)
    land = max(
        flank(u, v, ridge[i], ridge[i + 1]) for ridge in RIDGES for i in range(len(ridge) - 1)
    )
    gullies = sum((0.3 - abs(noise(n * x, n * y, n))) / n for n in (7, 13, 23))
    border = smoothstep(min(x, y, 1 - x, 1 - y) / 0.16)
    foothills = 0.03 * max(1 + noise(5 * x, 5 * y, 3), 0)
    return (land + 1.1 * gullies * min(land, 0.5)) * border + foothills


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


rows = [[height(x / (SIDE - 1), y / (SIDE - 1)) for x in range(SIDE)] for y in range(SIDE)]
highest = max(map(max, rows))
pixels = b"".join(bytes([0, *(round(255 * it / highest) for it in row)]) for row in rows)
header = struct.pack(">IIBBBBB", SIDE, SIDE, 8, 0, 0, 0, 0)
chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels, 9)) + chunk(b"IEND", b"")
Path(__file__).with_suffix(".png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)
