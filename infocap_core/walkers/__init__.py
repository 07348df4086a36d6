"""Holland's (2010) norm-based model of walking people. See docs/research/walkers.md."""

from infocap_core.walkers.animation import animate
from infocap_core.walkers.efficiency import compare
from infocap_core.walkers.population import read_walks
from infocap_core.walkers.schemes import point_lights
from infocap_core.walkers.storage import load_space, save_space
from infocap_core.walkers.walker_space import WalkerSpace

__all__ = [
    "WalkerSpace",
    "animate",
    "compare",
    "load_space",
    "point_lights",
    "read_walks",
    "save_space",
]
