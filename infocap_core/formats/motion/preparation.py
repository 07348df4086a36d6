"""From a recording with gaps to frames that can be measured (Modig 2016, section 5.2)."""

from dataclasses import replace
from itertools import compress

import numpy as np

from infocap_core.arrays import BoolArray
from infocap_core.errors import InfocapError
from infocap_core.formats.motion.bounds import MAX_MAGNITUDE
from infocap_core.formats.motion.model import Motion
from infocap_core.signal.filters import butterworth
from infocap_core.signal.gaps import filled, runs
from infocap_core.signal.published import MIN_FRAMES

# The thesis gives no figures for "a couple" of components, or for "extensive" loss.
_FEW_MARKERS = 2
_FEW_SHARE = 0.25
_MAX_MISSING_SHARE = 0.2
_MAX_BLACKOUT_S = 0.5
# The filter has settled after this many periods of its cutoff.
_PAD_PERIODS = 3


def prepared(motion: Motion, cutoff_hz: float | None, fill_gaps: bool) -> Motion:
    if len(motion) < MIN_FRAMES:
        raise InfocapError(
            "motion_too_short", f"There are {len(motion)} frames, and {MIN_FRAMES} are needed."
        )
    if not np.isfinite(motion.frames).all():
        motion = _usable(motion, fill_gaps)
    if max(np.nanmax(motion.frames), -np.nanmin(motion.frames)) > MAX_MAGNITUDE:
        raise InfocapError("malformed_file", f"A number is larger than {MAX_MAGNITUDE:g}.")
    frames = filled(motion.frames, motion.fps)
    if cutoff_hz is not None:
        pad_frames = round(_PAD_PERIODS * motion.fps / cutoff_hz)
        # Filtering the departure from the first frame keeps a constant exactly constant.
        frames = frames[0] + butterworth(frames - frames[0], cutoff_hz, motion.fps, pad_frames)
    if not fill_gaps:
        frames = np.where(np.isnan(motion.frames), np.nan, frames)
    return replace(motion, frames=np.ascontiguousarray(frames))


def _usable(motion: Motion, fill_gaps: bool) -> Motion:
    """Without the markers that are seldom seen, and without the ends that lack any other."""
    finite = np.isfinite(motion.frames)
    seen = np.column_stack([finite[:, columns].all(axis=1) for columns in motion.markers.values()])
    worn = np.count_nonzero(seen.any(axis=0))
    in_view = _span(2 * seen.sum(axis=1) >= max(worn, 1))
    kept = 2 * seen[in_view].sum(axis=0) >= in_view.stop - in_view.start
    if not kept.any() or worn - kept.sum() > _few(worn):
        raise _too_much(f"{worn - kept.sum()} of {worn} markers are lost for most of the time")
    rows = in_view
    if fill_gaps:
        rows = _span(seen[:, kept].all(axis=1))
        if 3 * (rows.stop - rows.start) < in_view.stop - in_view.start:
            raise _too_much("over two thirds of the frames would be cut from the ends")
        _check_fillable(~seen[rows, kept], rows.start, motion.fps)
    columns = np.zeros(len(motion.features), bool)
    for indices in compress(motion.markers.values(), kept):
        columns[indices] = True
    return replace(
        motion,
        frames=np.where(finite, motion.frames, np.nan)[rows, columns],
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
