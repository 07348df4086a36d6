"""Published throughput beside tslearn's CTW alone: `python -m benchmarks.throughput`."""

import subprocess
import sys
from functools import partial
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits
from tslearn.metrics import ctw_path

from benchmarks.measuring import DATA, best_ms, heading, row
from benchmarks.warps import TRANSFORMS, Warped, repeat, smooth_movement
from infocap_core import throughput
from infocap_core.motion import read_motion
from infocap_core.study import REDUCTIONS

SIZES = ((200, 3), (2000, 3), (200, 60), (2000, 111))
NOISES = ({"drift": 0.05, "jitter": 0.02}, {"drift": 0.2}, {"drift": 0.5})
# In a process of its own, whose peak is then that of the one call. Linux counts it in KiB.
PEAK = """
from benchmarks.warps import repeat, smooth_movement
from infocap_core import throughput
throughput(*repeat(smooth_movement(20_000, 111))[:2], reduction={!r})
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""


def errors(pair: Warped) -> tuple[float, float]:
    """Ours and tslearn's. Where its CCA raises, as it can on mocap, its error is infinite."""
    ours = pair.error_frames(throughput(pair.a, pair.b).path)
    try:
        return ours, pair.error_frames(np.array(ctw_path(pair.a, pair.b)[0]))
    except ValueError:
        return ours, np.inf


def speed() -> None:
    heading("Frames x features", "Ours, ms", "tslearn, ms", "Ratio", "Our error, frames", "Its")
    for frames, features in SIZES:
        pair = repeat(smooth_movement(frames, features))
        found = errors(pair)
        ours = best_ms(partial(throughput, pair.a, pair.b), repeats=5)
        theirs = best_ms(partial(ctw_path, pair.a, pair.b), repeats=1 if features > 99 else 3)
        row(f"{frames} x {features}", ours, theirs, theirs / ours, *found)


def accuracy() -> None:
    kinds = {
        f"{frames} x {features}": [smooth_movement(frames, features, seed) for seed in (1, 2, 3)]
        for frames, features in ((200, 3), (1000, 3), (200, 60), (600, 30))
    }
    if takes := sorted((DATA / "mocap" / "hdm05").glob("*_002_*.amc")):
        kinds["HDM05"] = [read_motion(take).frames for take in takes[:3]]
    heading("Movement", "Transform", "Our median error, frames", "tslearn's", "Ours as close")
    for (kind, movements), transform in product(kinds.items(), TRANSFORMS):
        cases = enumerate(product(movements, NOISES), 1)
        found = np.array(
            [errors(repeat(a, n, **noise, transform=transform)) for n, (a, noise) in cases]
        )
        as_close = f"{np.sum(found[:, 0] <= found[:, 1])} of {len(found)}"
        row(kind, transform, *np.median(found, axis=0), as_close)


def reductions() -> None:
    heading("Reduction", "2,000 x 111, ms", "20,000 x 111, ms", "Peak memory of that, MB")
    pairs = [repeat(smooth_movement(frames, 111))[:2] for frames in (2000, 20_000)]
    for reduction in REDUCTIONS:
        times = [best_ms(partial(throughput, *pair, reduction=reduction), 2) for pair in pairs]
        peak_kib = subprocess.check_output([sys.executable, "-c", PEAK.format(reduction)])
        row(reduction, *times, int(peak_kib) * 1024 / 1e6)
    for side in (side for pair in pairs for side in pair):
        for marker in range(0, 111, 3):  # Each is hidden for a twentieth of the time.
            side[marker * len(side) // 120 :][: len(side) // 20, marker : marker + 3] = np.nan
    row(
        "ppca, with gaps",
        *(best_ms(partial(throughput, *p, reduction="ppca"), 2) for p in pairs),
        "",
    )


if __name__ == "__main__":
    threadpool_limits(1)  # More threads only slow tslearn's CCA, which would flatter us.
    speed()
    accuracy()
    reductions()
