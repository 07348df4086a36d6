"""ets: each segment's Euler angles and translation in its parent's frame (section 2.54)."""

import numpy as np
from scipy.spatial.transform import Rotation

from infocap_core.arrays import FloatArray, IntArray
from infocap_core.kernel import kernel
from infocap_core.walkers.body import ALONG, ORIGIN, PARENTS, SIDE, basis


def to_segments(markers: FloatArray, whole_cycles: int) -> tuple[FloatArray, FloatArray]:
    """cm to ets: poses (frames, segments, 6), and the other two markers in each one's frame.

    Over the first `whole_cycles` frames, a segment's mean orientation is its parent's, which keeps
    the angles far from where they wrap. Only markers that move on their segment lose anything.
    """
    origins = markers[:, :, ORIGIN]
    spokes = markers[:, :, [ALONG, SIDE]] - origins[:, :, np.newaxis]
    bases = basis(spokes[:, :, 0], spokes[:, :, 1])
    turns, shifts = np.empty_like(bases), np.empty_like(origins)
    for segment, parent in enumerate(PARENTS):
        to_parent = np.eye(3) if parent < 0 else bases[:, parent].mT
        turn = to_parent @ bases[:, segment]
        centring = Rotation.from_matrix(turn[:whole_cycles]).mean().as_matrix().T  # eq. 10
        bases[:, segment] @= centring
        turns[:, segment] = turn @ centring  # eq. 15
        shift = origins[:, segment] - (0 if parent < 0 else origins[:, parent])
        shifts[:, segment] = (to_parent @ shift[..., np.newaxis])[..., 0]  # eq. 14
    # The matrix of eq. 17 is the transpose of scipy's for the same angles.
    angles = Rotation.from_matrix(turns.mT.reshape(-1, 3, 3)).as_euler("xyz")
    return np.dstack([angles.reshape(shifts.shape), shifts]), (spokes @ bases).mean(axis=0)


def to_markers(poses: FloatArray, offsets: FloatArray) -> FloatArray:
    """ets to cm, which loses nothing (eq. 18)."""
    return _placed(np.ascontiguousarray(poses), np.ascontiguousarray(offsets), PARENTS)


@kernel
def _placed(poses: FloatArray, offsets: FloatArray, parents: IntArray) -> FloatArray:
    # The experiment places every walk anew for each number of harmonics and of components.
    markers = np.empty((len(poses), len(parents), 3, 3))
    frames = np.zeros((len(parents) + 1, 3, 4))
    frames[-1, :, :3] = np.eye(3)  # the body's own, which is the parent of the pelvis
    for time in range(len(poses)):
        for segment, parent in enumerate(parents):
            phi, theta, psi, x, y, z = poses[time, segment]
            c1, c2, c3 = np.cos(phi), np.cos(theta), np.cos(psi)
            s1, s2, s3 = np.sin(phi), np.sin(theta), np.sin(psi)
            for row in range(3):
                # A row of the parent's matrix, times the three turns that make up eq. 17.
                a, b, c = frames[parent, row, 0], frames[parent, row, 1], frames[parent, row, 2]
                origin = frames[parent, row, 3] + a * x + b * y + c * z
                b, c = b * c1 - c * s1, b * s1 + c * c1
                a, c = a * c2 + c * s2, c * c2 - a * s2
                a, b = a * c3 - b * s3, a * s3 + b * c3
                for column, value in enumerate((a, b, c, origin)):
                    frames[segment, row, column] = value
                markers[time, segment, 0, row] = origin
                for spoke in range(2):
                    u, v, w = offsets[segment, spoke]
                    markers[time, segment, 1 + spoke, row] = origin + a * u + b * v + c * w
    return markers
