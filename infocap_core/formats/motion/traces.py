"""Gestures as motions."""

from collections.abc import Sequence

from infocap_core.errors import InfocapError
from infocap_core.formats.motion.bounds import check_shape
from infocap_core.formats.motion.markers import coordinates
from infocap_core.formats.motion.model import Motion
from infocap_core.signal.movement import movements
from infocap_core.signal.published import published_frames
from infocap_core.trace import AXES, Trace


def motions_from_traces(origins: Sequence[tuple[Trace, float | None]], fps: float) -> list[Motion]:
    """Traces, each with its cutoff, as samples of one gesture: their fingers are in one order."""
    try:
        samples = movements([trace for trace, _ in origins])
    except InfocapError as error:  # The caller knows the files, which a sample's index does not.
        raise InfocapError(error.code, str(error).partition(": ")[2]) from None
    motions = []
    for movement, origin in zip(samples, origins, strict=True):
        axes = tuple(AXES[movement.sensor])
        fingers = [f"finger{number + 1}" for number in range(movement.fingers)]
        features = coordinates(fingers, axes) if len(fingers) > 1 else axes
        check_shape(round(movement.duration_ms * fps / 1000), len(features))
        motion = Motion(published_frames(movement, fps, origin[1]), fps, features)
        object.__setattr__(motion, "origin", origin)
        motions.append(motion)
    return motions
