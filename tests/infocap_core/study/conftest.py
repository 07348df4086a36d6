import numpy as np
import pytest

from benchmarks.warps import repeat, smooth_movement

NAMES = [f"{marker}_{axis}" for marker in ("Head", "LeftHand", "RightHand") for axis in "xyz"]


@pytest.fixture
def takes(tmp_path):
    """Writes repeats of one movement as tables, and gives their frames."""

    def write(*names, change=lambda frames: frames):
        written = []
        for seed, name in enumerate(names):
            written.append(change(repeat(smooth_movement(200, len(NAMES)), seed).b))
            np.savetxt(
                tmp_path / name, written[-1], "%.17g", ",", header=",".join(NAMES), comments=""
            )
        return written

    return write
