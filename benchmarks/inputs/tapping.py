"""Logs of a made-up person who taps round a circle of targets by Fitts's law."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from infocap_core.arrays import FloatArray

A_S, B_S_PER_BIT = 0.2, 0.15
CONDITIONS = ((200, 60), (400, 40), (600, 15))
HEADER = "t_ms,x,y,target_x,target_y,width,click,trial"


def tapping_rows(
    laps: int = 3,
    conditions: Sequence[tuple[int, int]] = CONDITIONS,
    targets: int = 9,
    wobble: float = 0.02,
    seed: int = 0,
) -> FloatArray:
    """Rows under `HEADER`, at 100 Hz. Taps scatter by a width / 4.133 along each axis."""
    rng, rows, now = np.random.default_rng(seed), [], 0
    for trial, (distance, width) in enumerate(conditions):
        angles = 2 * np.pi * (targets // 2) / targets * np.arange(laps * targets + 1)
        radius = distance / 2 / np.sin(angles[1] / 2)
        centres = (500 + radius * np.c_[np.cos(angles), np.sin(angles)]).round()
        taps = centres + rng.normal(0, width / 4.133, centres.shape)
        now += 5000
        rows.append([now, *taps[0], *centres[0], width, 1, trial])
        for start, end, centre in zip(taps, taps[1:], centres[1:], strict=False):
            usual_s = A_S + B_S_PER_BIT * np.log2(distance / width + 1)
            steps = round(100 * usual_s * rng.normal(1, 0.01))
            bow = rng.normal(0, wobble * distance, 2)
            for u in np.arange(1, steps + 1) / steps:
                place = start + (end - start) * (10 * u**3 - 15 * u**4 + 6 * u**5)
                now += 10
                rows.append(
                    [now, *(place + bow * np.sin(np.pi * u) ** 2), *centre, width, u == 1, trial]
                )
    return np.array(rows, float).round(1)


def write_log(path: Path, rows: FloatArray, header: str = HEADER) -> Path:
    np.savetxt(path, rows, "%.15g", ",", header=header, comments="")
    return path
