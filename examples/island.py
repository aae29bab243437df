"""Raises an island out of a lake, from a NumPy array of heights.

It saves after each step, so `chunkwright open WORLD` shows the island as it grows. Each step is
one entry of the history: `//undo 8` takes it all back.
"""

import argparse
import time

import chunkwright
import numpy as np
from numpy.typing import NDArray


def relief(size: int, seed: int) -> NDArray[np.float64]:
    """Heights from -0.15 at the shore to 1 at the summit: rough noise on a round hill."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(size), np.fft.fftfreq(size)))
    white = np.random.default_rng(seed).normal(size=(size, size))
    noise = np.fft.ifft2(np.fft.fft2(white) / (frequency + 2 / size) ** 2.6).real
    noise = (noise - noise.min()) / np.ptp(noise)
    hill = np.clip(1 - distance(size) / 0.85, 0, 1)
    land = hill**1.3 * (0.25 + noise)
    return np.asarray(1.15 * land / land.max() - 0.15)


def distance(size: int) -> NDArray[np.float64]:
    """0 in the middle, and 1 in the middle of each edge."""
    line = np.linspace(-1, 1, size)
    return np.asarray(np.hypot(*np.meshgrid(line, line)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("world")
    parser.add_argument("--size", type=int, default=160, help="its width in blocks")
    parser.add_argument("--steps", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    size, rise = options.size, options.size // 4

    with chunkwright.World.open(options.world) as world:
        session = world.session()
        x, y, z = world.spawn
        one = (x - size // 2, y - 3, z - size // 2)
        other = (one[0] + size - 1, y + 2 * rise, one[2] + size - 1)
        shape, outside = relief(size, options.seed), distance(size) > 1
        for step in range(1, options.steps + 1):
            heights = np.maximum(y - 1 + rise * shape * step / options.steps, one[1])
            heights = np.where(outside, chunkwright.NO_GROUND, heights.round().astype(int))
            with session.edit(f"island, step {step}") as edit:
                edit.write_heights(one, other, heights, water=y - 1)
            world.save()
            print(edit.reply)
            time.sleep(1)


if __name__ == "__main__":
    main()
