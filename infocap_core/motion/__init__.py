"""Any recorded movement as frames by features. See docs/research/motions.md."""

from infocap_core.motion.measuring import throughput
from infocap_core.motion.model import Motion, Skeleton
from infocap_core.motion.pairing import comparable
from infocap_core.motion.reading import MOTION_SUFFIXES, read_motion

__all__ = ["MOTION_SUFFIXES", "Motion", "Skeleton", "comparable", "read_motion", "throughput"]
