"""Two recordings in the same terms."""

import re
from dataclasses import replace

from infocap_core.errors import InfocapError
from infocap_core.motion.bounds import checked_hz
from infocap_core.motion.model import Motion
from infocap_core.motion.traces import motions_from_traces

# The features of a table without a header.
_UNNAMED = re.compile(r"(column|point)\d+(\.[xyz])?")


def comparable(a: Motion, b: Motion, fps: float | None = None) -> tuple[Motion, Motion]:
    """Both with the features that they share, in `a`'s order, at `fps` or else the lower rate."""
    fps = min(a.fps, b.fps) if fps is None else checked_hz(fps, "fps")
    if a.trace and b.trace:
        a, b = motions_from_traces([a.trace, b.trace], fps, [a.cutoff_hz, b.cutoff_hz])
        if a.features != b.features:
            raise _mismatch(f"The gestures use {len(a.markers)} and {len(b.markers)} fingers.")
        return a, b
    widths = [len(motion.features) + len(motion.dropped) for motion in (a, b)]
    if widths[0] != widths[1] and all(map(_UNNAMED.fullmatch, a.features + b.features)):
        raise _mismatch(f"The tables have {widths[0]} and {widths[1]} columns, and no headers.")
    in_a, in_b = ({_key(name): i for i, name in enumerate(m.features)} for m in (a, b))
    shared = [name for name in in_a if name in in_b]
    # Two marker sets may have a "head" each, and nothing else in common.
    if 2 * len(shared) < min(len(in_a), len(in_b)):
        raise _mismatch(
            f"The motions have {len(in_a)} and {len(in_b)} features, and share only {len(shared)}: "
            f"one starts with {a.features[0]!r} and the other with {b.features[0]!r}."
        )
    names = tuple(a.features[in_a[name]] for name in shared)
    return (
        _selected(a, [in_a[name] for name in shared], names).resampled(fps),
        _selected(b, [in_b[name] for name in shared], names).resampled(fps),
    )


def _key(feature: str) -> str:
    return feature.casefold().replace(" ", "").replace("_", "")


def _selected(motion: Motion, columns: list[int], names: tuple[str, ...]) -> Motion:
    if names == motion.features:
        return motion
    unshared = sorted(set(range(len(motion.features))).difference(columns))
    dropped = (*motion.dropped, *(motion.features[column] for column in unshared))
    return replace(motion, frames=motion.frames.take(columns, 1), features=names, dropped=dropped)


def _mismatch(cause: str) -> InfocapError:
    return InfocapError("feature_mismatch", f"{cause} Compare recordings of the same markers.")
