"""From a recording to a walk: upright, heading along x, on the spot and of one size (2.3)."""

from dataclasses import replace

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError
from infocap_core.motion.model import Motion
from infocap_core.space.geometry import across, unit
from infocap_core.walkers import body
from infocap_core.walkers.body import ANKLES, HEAD, ORIGIN, PARENTS, SEGMENTS, THORAX
from infocap_core.walkers.landmarks import landmarks
from infocap_core.walkers.schemes import Walk
from infocap_core.walkers.stretch import walking_stretch

# The thesis scales to its population's mean. One adult size lets a walk be prepared alone.
SIZE_M = 0.165
_SPOKE = 0.1  # leg lengths
_MIN_STRIDE = 0.3  # leg lengths. Less travel in a cycle is drift on a treadmill.
_MAX_SLOPE = 0.03  # A floor that seems steeper was seen by a tilted sensor, and is levelled.


def prepare(motion: Motion, window: range | None = None) -> tuple[Walk, range]:
    """The walk in `window`, or else in the steadiest stretch, and its frames in the file."""
    found, first = landmarks(motion), motion.first_frame
    _check_lengths(found.origins, found.toes)
    upright = _upright(found.origins, found.toes)
    if window is not None:
        window = range(max(window.start - first, 0), window.stop - first)
        if window.stop > len(motion):
            raise InfocapError(
                "invalid_window", f"The window ends after the last of {first + len(motion)} frames."
            )
    frames, period_s = walking_stretch(found.origins @ upright, motion.fps, window)
    rotations = None if found.rotations is None else found.rotations[frames]
    markers = _three_a_segment(found.origins[frames], found.toes[frames], rotations) @ upright
    walk = centred(_heading_along_x(Walk(markers, motion.fps, period_s)))
    return walk, range(first + frames.start, first + frames.stop)


def centred(walk: Walk) -> Walk:
    """On a treadmill at the origin, and scaled. The 15 point lights decide for all 45 markers."""
    centres = walk.markers[:, :, ORIGIN].mean(axis=1)
    centres[:, 2] = centres[: walk.whole_cycles, 2].mean()  # so that the body still bobs
    markers = walk.markers - centres[:, np.newaxis, np.newaxis]
    size = np.abs(markers[: walk.whole_cycles, :, ORIGIN].mean(axis=0)).mean()
    return replace(walk, markers=markers * (SIZE_M / size))


def _bones(origins: FloatArray, toes: FloatArray) -> FloatArray:
    """Along each segment. The head and the hands carry on from their parents."""
    bones = origins - origins[:, PARENTS]
    inner = [THORAX, HEAD, *body.KNEES, *ANKLES, *body.ELBOWS, *body.WRISTS]
    bones[:, PARENTS[inner]] = bones[:, inner]
    bones[:, ANKLES] = toes - origins[:, ANKLES]
    return bones


def _check_lengths(origins: FloatArray, toes: FloatArray) -> None:
    lengths = np.linalg.norm(_bones(origins, toes), axis=-1).min(axis=0)
    shoulders = np.linalg.norm(body.leftward(origins, body.SHOULDERS), axis=-1)
    lengths[THORAX] = min(lengths[THORAX], shoulders.min())
    if (short := lengths <= 0.01 * lengths.max()).any():
        raise InfocapError(
            "missing_landmark", f"The segment at the {SEGMENTS[short.argmax()]} has no size."
        )


def _upright(origins: FloatArray, toes: FloatArray) -> FloatArray:
    """Swaps the file's axes so that z is the one that the body stands along."""
    standing = (origins[:, THORAX] - origins[:, ANKLES].mean(axis=1)).mean(axis=0)
    up = int(np.abs(standing).argmax())
    axes = np.roll(np.eye(3), 2 - up, axis=1) * np.sign(standing[up])
    forward = np.cross(body.leftward(origins, body.HIPS) @ axes, (0, 0, 1))
    if np.vdot(forward, (toes - origins[:, ANKLES]).sum(axis=1) @ axes) < 0:
        axes[:, 0] *= -1  # Toes point forward, so these axes were left-handed.
    return np.asarray(axes)


def _three_a_segment(
    origins: FloatArray, toes: FloatArray, rotations: FloatArray | None
) -> FloatArray:
    left = np.stack([body.leftward(origins, body.HIPS)] * len(SEGMENTS), axis=1)
    left[:, body.UPPER_BODY] = body.leftward(origins, body.SHOULDERS)[:, np.newaxis]
    bones = _bones(origins, toes)
    spokes = np.stack([unit(bones), across(left, bones)], axis=2)
    if rotations is not None:
        # Fixed to the bone where they lie on average, which no rest pose or choice of axes alters.
        spokes = unit((spokes @ rotations).mean(axis=0)) @ rotations.mT
    spokes *= _SPOKE * body.leg_length(origins)
    return np.insert(spokes, ORIGIN, 0, axis=2) + origins[:, :, np.newaxis]


def _heading_along_x(walk: Walk) -> Walk:
    origins = walk.markers[:, :, ORIGIN]
    centres, climb = origins.mean(axis=1), 0.0
    heading = np.polyfit(walk.times_s, centres[:, :2], 1)[0] * walk.period_s
    if np.linalg.norm(heading) < _MIN_STRIDE * body.leg_length(origins):
        swing = body.leftward(origins, ANKLES)[:, :2]
        heading = np.linalg.svd(swing - swing.mean(axis=0), full_matrices=False)[2][0]
    else:
        travel = centres[: walk.whole_cycles][-1] - centres[0]
        slope = travel[2] / np.linalg.norm(travel[:2])
        climb = slope * np.linalg.norm(heading) if abs(slope) > _MAX_SLOPE else 0
    forward = np.r_[heading, climb]
    left = np.cross((0, 0, 1), forward)
    facing = np.sign(left @ body.leftward(origins, body.HIPS).mean(axis=0))
    return replace(walk, markers=walk.markers @ body.basis(facing * forward, facing * left))
