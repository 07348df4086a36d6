"""Published throughput between samples of a gesture, at one fixed rate."""

from itertools import pairwise

from infocap_core.errors import InfocapError
from infocap_core.information.throughput import throughput_of_frames
from infocap_core.signal.movement import Movement
from infocap_core.signal.published import RATE_HZ, published_frames


def published_bps(samples: list[Movement]) -> float:
    """The mean over neighbouring samples. A pair that has no throughput, as copies, adds 0."""
    total = 0.0
    for a, b in pairwise(map(published_frames, samples)):
        try:
            total += throughput_of_frames(a, b, RATE_HZ).bps
        except InfocapError:
            continue
    return total / (len(samples) - 1)
