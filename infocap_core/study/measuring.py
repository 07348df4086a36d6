"""One comparison: both directions, with and without alignment, and by part of the body."""

import numpy as np

from infocap_core.arrays import IntArray
from infocap_core.errors import InfocapError
from infocap_core.information.paths import find_path
from infocap_core.information.sequences import moving_features
from infocap_core.information.throughput import Residuals, Throughput
from infocap_core.motion import Motion
from infocap_core.study.outcomes import Comparison, Failure, Measurement, Outcome
from infocap_core.study.recordings import Reader, Settings, opened, read_recording


def measure(comparison: Comparison, settings: Settings, read: Reader = read_recording) -> Outcome:
    """A refusal is returned, not raised, so that it costs a study no other result."""
    try:
        with opened(comparison, settings, read) as (a, b):
            return _measurement(comparison, a, b, settings)
    except InfocapError as error:
        return Failure(comparison.group, comparison.a, comparison.b, error.code, str(error))


def _measurement(comparison: Comparison, a: Motion, b: Motion, settings: Settings) -> Measurement:
    first, second, moving = moving_features(a, b, gaps=settings.reduction == "ppca")
    path, unwarped = (find_path(first, second, method) for method in (settings.alignment, "none"))
    residuals = Residuals.of(first, second, settings.reduction)
    forward = residuals.throughput(path, a.fps)

    def unless_refused(sides: Residuals, along: IntArray) -> Throughput | None:
        try:
            return sides.throughput(along, a.fps)
        except InfocapError:
            return None

    reverse = unless_refused(residuals.reverse(), path[:, ::-1])
    unaligned = unless_refused(residuals, unwarped)
    unaligned_reverse = unless_refused(residuals.reverse(), unwarped)
    unreduced = unless_refused(Residuals.of(first, second, "none"), path)

    def shares(parts: dict[str, list[int]]) -> dict[str, float]:
        if unreduced is None:
            return {}
        bps = np.zeros(len(a.features))
        bps[moving] = unreduced.bits_per_feature * a.fps / unreduced.frames
        return {name: float(bps[columns].sum()) for name, columns in parts.items()}

    return Measurement(
        comparison.group,
        comparison.a,
        comparison.b,
        bps=forward.bps,
        reverse_bps=reverse.bps if reverse else None,
        unaligned_bps=unaligned.bps if unaligned else None,
        unaligned_reverse_bps=unaligned_reverse.bps if unaligned_reverse else None,
        unreduced_bps=unreduced.bps if unreduced else None,
        bits=forward.bits,
        frames=forward.frames,
        components=len(forward.bits_per_feature),
        fps=a.fps,
        cutoff_hz=a.cutoff_hz or 0.0,
        alignment=settings.alignment,
        reduction=settings.reduction,
        by_feature=shares({name: [column] for column, name in enumerate(a.features)}),
        by_marker=shares(a.markers),
        by_limb=shares(a.limbs),
        dropped=list(dict.fromkeys(a.dropped + b.dropped)),
    )
