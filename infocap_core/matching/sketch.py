"""The first round of a login's CTW: a rough path, and from it the rotation of the attempt."""

import numpy as np

from infocap_core.alignment.dtw import band, dtw
from infocap_core.alignment.rotation import limited_rotation
from infocap_core.arrays import Float32Array, FloatArray
from infocap_core.kernel import kernel
from infocap_core.matching.sharing import BAND_SHARE
from infocap_core.signal.bands import bands
from infocap_core.signal.movement import Movement
from infocap_core.signal.pacing import paced

# A phone is held, and an arm swung, this far askew. Any more would start to forgive another shape.
TILT_LIMIT_RAD = np.radians(20).item()
# A rough path finds some tilt in anything. With 0.04, errors in the air rose by a twentieth.
_RIDGE = 0.15
# Coarser frames misjudged the tilt of quick signatures.
_COARSENESS = 3
# The first bands: position, velocity, acceleration and direction.
_BANDS = 4
# For a step that holds one side still, so that a rough path cannot fold much away.
_PENALTY_PER_CHANNEL = 0.1
_UNTURNED = {2: np.eye(2), 3: np.eye(3)}


def sketch(movement: Movement, frames: int) -> Float32Array:
    """(coarse frames, channels): the main bands of the first point, for a template's `frames`."""
    positions, weights = paced(movement, frames // _COARSENESS)
    axes = positions.shape[2]
    return bands(positions, 1, _UNTURNED[axes], weights)[: _BANDS * axes].T.copy()


@kernel
def turn_onto(guide: Float32Array, other: Float32Array) -> tuple[FloatArray, float]:
    """The rotation that brings one sketch onto another, and what their rough path costs."""
    width, window = guide.shape[1], band(len(guide), len(other), BAND_SHARE)
    path, cost = dtw(guide, other, window, _PENALTY_PER_CHANNEL * width)
    velocity = slice(width // _BANDS, 2 * width // _BANDS)
    turn = limited_rotation(guide[:, velocity], other[:, velocity], path, TILT_LIMIT_RAD, _RIDGE)
    return turn, cost
