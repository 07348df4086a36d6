"""Made-up movements, and repeats of any movement under a known warp."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from infocap_core.arrays import FloatArray, IntArray

TRANSFORMS = ("none", "turned", "sheared")


class Warped(NamedTuple):
    """`truth` is the frame of a that each of b's shows."""

    a: FloatArray
    b: FloatArray
    truth: FloatArray

    def error_frames(self, path: IntArray) -> float:
        return float(np.abs(path[:, 0] - self.truth[path[:, 1]]).mean())


def smooth_movement(frames: int, features: int, seed: int = 0) -> FloatArray:
    noise = np.random.default_rng([frames, features, seed]).normal(size=(frames, features))
    return np.asarray(gaussian_filter1d(noise, 8, axis=0))


def repeat(
    a: FloatArray, seed: int = 0, drift: float = 0.2, jitter: float = 0, transform: str = "none"
) -> Warped:
    """`drift` is smooth noise and `jitter` white noise, as shares of each feature's deviation."""
    rng, (frames, features) = np.random.default_rng(seed), a.shape
    along = np.linspace(0, 1, frames)
    waves = 2 * np.pi * rng.integers(1, 4)
    truth = (along + rng.uniform(0.2, 0.5) * np.sin(waves * along) / waves) * (frames - 1)
    b = np.column_stack([np.interp(truth, np.arange(frames), column) for column in a.T])
    smooth = smooth_movement(frames, features, seed + 1000)
    b += a.std(axis=0) * (drift * smooth / smooth.std() + jitter * rng.normal(size=b.shape))
    if transform == "turned":
        turn = Rotation.from_euler("y", rng.uniform(20, 120), degrees=True).as_matrix()
        b = 1.2 * (b.reshape(frames, -1, 3) @ turn).reshape(b.shape) + 3
    elif transform == "sheared":
        b += b @ rng.normal(0, 0.3 / features**0.5, (features, features))
    return Warped(a, b, truth)
