"""From a recording with gaps to frames that can be measured (Modig 2016, section 5.2)."""

from dataclasses import replace
from itertools import compress

import numpy as np

from infocap_core.arrays import BoolArray, FloatArray
from infocap_core.errors import InfocapError
from infocap_core.motion.gaps import filled, in_long_gap, lost_together, runs
from infocap_core.motion.model import Motion
from infocap_core.signal.filters import butterworth
from infocap_core.signal.published import MIN_FRAMES

# The thesis gives no figures for "a couple" of components, or for "extensive" loss.
_FEW_MARKERS = 2
_FEW_SHARE = 0.25
_MAX_MISSING_SHARE = 0.2
_MAX_BLACKOUT_S = 0.5
# The filter has settled after this many periods of its cutoff.
_PAD_PERIODS = 3


def prepared(motion: Motion, fps: float | None, cutoff_hz: float | None, fill_gaps: bool) -> Motion:
    _check_length(motion)
    if np.isnan(motion.frames).any():
        motion = _usable(motion, fill_gaps)
    if cutoff_hz and cutoff_hz >= motion.fps / 2:  # The file holds nothing that fast.
        cutoff_hz = None
    whole = filled(motion.frames, motion.fps)
    frames = _low_passed(whole, motion.fps, cutoff_hz)
    if not fill_gaps:
        missing = np.isnan(motion.frames)
        # The line across a long gap would bend the frames that were seen on either side of it.
        for columns in lost_together(missing):
            for start, stop in runs(~in_long_gap(missing[:, columns[0]], motion.fps)):
                stretch = whole[start:stop, columns]
                frames[start:stop, columns] = _low_passed(stretch, motion.fps, cutoff_hz)
        frames = np.where(missing, np.nan, frames)
    motion = replace(motion, frames=np.ascontiguousarray(frames), cutoff_hz=cutoff_hz)
    motion = motion.resampled(fps or motion.fps)
    _check_length(motion)
    return motion


def _check_length(motion: Motion) -> None:
    if len(motion) < MIN_FRAMES:
        raise InfocapError(
            "motion_too_short",
            f"There are {len(motion)} frames at {motion.fps:g} Hz, and {MIN_FRAMES} are needed.",
        )


def _low_passed(frames: FloatArray, fps: float, cutoff_hz: float | None) -> FloatArray:
    if cutoff_hz is None:
        return frames
    # Filtering the departure from the first frame keeps a constant exactly constant.
    departure = butterworth(
        frames - frames[0], cutoff_hz, fps, round(_PAD_PERIODS * fps / cutoff_hz)
    )
    return np.asarray(frames[0] + departure)


def _usable(motion: Motion, fill_gaps: bool) -> Motion:
    """Without the markers that are seldom seen, and without the ends that lack any other."""
    known = ~np.isnan(motion.frames)
    seen = np.column_stack([known[:, columns].all(axis=1) for columns in motion.markers.values()])
    worn = int(seen.any(axis=0).sum())
    in_view = _span(2 * seen.sum(axis=1) >= max(worn, 1))
    kept = 2 * seen[in_view].sum(axis=0) >= in_view.stop - in_view.start
    if not kept.any() or worn - kept.sum() > _few(worn):
        raise _too_much(f"{worn - kept.sum()} of {worn} markers are lost for most of the time")
    rows = in_view
    if fill_gaps:
        rows = _span(seen[:, kept].sum(axis=1) == kept.sum())
        if 3 * (rows.stop - rows.start) < in_view.stop - in_view.start:
            raise _too_much("over two thirds of the frames would be cut from the ends")
        _check_fillable(~seen[rows, kept], rows.start, motion.fps)
    columns = np.zeros(len(motion.features), bool)
    for indices in compress(motion.markers.values(), kept):
        columns[indices] = True
    return replace(
        motion,
        frames=motion.frames[rows, columns],
        features=tuple(compress(motion.features, columns)),
        first_frame=motion.first_frame + rows.start,
        dropped=(*motion.dropped, *compress(motion.features, ~columns)),
    )


def _span(flags: BoolArray) -> slice:
    if len(frames := np.flatnonzero(flags)) < MIN_FRAMES:
        raise _too_much(f"the markers are seen together in only {len(frames)} frames")
    return slice(int(frames[0]), int(frames[-1]) + 1)


def _check_fillable(lost: BoolArray, first_frame: int, fps: float) -> None:
    """`lost` is (frames, markers)."""
    if lost.mean() > _MAX_MISSING_SHARE:
        raise _too_much(f"{lost.mean():.0%} of the values are lost")
    markers = lost.shape[1]
    for start, stop in runs(lost.sum(axis=1) > min(_few(markers), markers - 1)):
        if (seconds := (stop - start) / fps) > _MAX_BLACKOUT_S:
            raise _too_much(
                f"{lost[start:stop].any(axis=0).sum()} of {markers} markers are lost for "
                f"{seconds:.2f} s from frame {first_frame + start + 1}"
            )


def _few(markers: int) -> float:
    return max(_FEW_MARKERS, _FEW_SHARE * markers)


def _too_much(cause: str) -> InfocapError:
    return InfocapError(
        "too_much_missing",
        f"Too much is missing: {cause}. Keep the part that was tracked, or record it again.",
    )
