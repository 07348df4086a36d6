"""Whether samples are all the same gesture, drawn to its end. A refusal names the sample."""

from collections import Counter
from dataclasses import replace

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError
from infocap_core.matching.profile import Profile
from infocap_core.matching.sketch import sketch, turn_onto
from infocap_core.matching.template import Template
from infocap_core.signal.movement import FRAME_RANGE, Movement

# Far below any login's threshold: first samples vary, and only a different gesture should fail.
ODD_SCORE = -3.5
# A sample with less than this share of another's path may be only its beginning. Sound samples
# often are this much smaller, but then they are more like the whole than like the beginning.
_SHORT_SHARE = 0.85
# Bounds the work: a rough path needs no more to tell a beginning from a whole.
_SKETCHED_FRAMES = 450


def usual_fingers(samples: list[Movement]) -> int:
    return Counter(sample.fingers for sample in samples).most_common(1)[0][0]


def refuse_other_fingers(samples: list[Movement]) -> None:
    usual = usual_fingers(samples)
    for index, sample in enumerate(samples):
        if sample.fingers != usual:
            raise _inconsistent(
                f"has {sample.fingers} finger(s) down at once and the others have {usual}", index
            )


def refuse_cut_short(samples: list[Movement]) -> None:
    """Two that stop at the same place vouch for each other, so the odd one's test misses them."""
    travels = [_travel(sample) for sample in samples]
    for index in np.argsort([travel[-1] for travel in travels]).tolist():
        pairs = zip(samples, travels, strict=True)
        longer = sum(_begins(samples[index], travels[index][-1], *pair) for pair in pairs)
        # One longer sample may as well have a tail of its own.
        if longer >= 2:
            raise _inconsistent("stops before the others do", index)


def refuse_odd_one(samples: list[Movement]) -> None:
    """Try each sample as a login against the rest."""
    scores = [
        Template(Profile.of(samples[:index] + samples[index + 1 :])).verify(sample).score
        for index, sample in enumerate(samples)
    ]
    if min(scores) < ODD_SCORE:
        raise _inconsistent("is unlike the others", int(np.argmin(scores)))


def _travel(movement: Movement) -> FloatArray:
    steps = np.linalg.norm(np.diff(movement.drawn, axis=0), axis=1) * movement.contact[1:]
    return np.append(0.0, steps.cumsum())


def _begins(short: Movement, length: float, whole: Movement, travel: FloatArray) -> bool:
    """Whether `short` is more like as long a beginning of `whole` than like all of it."""
    if length > _SHORT_SHARE * travel[-1]:
        return False
    end = max(int(travel.searchsorted(length)), FRAME_RANGE[0])
    beginning = replace(whole, positions=whole.positions[:end], contact=whole.contact[:end])
    own, *others = (sketch(each, _SKETCHED_FRAMES) for each in (short, beginning, whole))
    like_beginning, like_whole = (turn_onto(other, own)[1] for other in others)
    return like_beginning < like_whole


def _inconsistent(fault: str, index: int) -> InfocapError:
    message = f"This sample {fault}. Draw it again."
    return InfocapError("inconsistent_samples", message).in_sample(index)
