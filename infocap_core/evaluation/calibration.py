"""Fitting the decision model to corpora."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from infocap_core.errors import InfocapError
from infocap_core.evaluation.accounts import Account, Kind, accounts
from infocap_core.evaluation.graph import Judge, to_onnx
from infocap_core.evaluation.trials import enrolled
from infocap_core.formats import Recording
from infocap_core.matching.evidence import Evidence
from infocap_core.matching.model import DecisionModel
from infocap_core.signal.movement import Movement

# Scores are log odds against a forger, so these carry over from one fit to the next.
THRESHOLDS = {"standard": 1.5, "strict": 2.75, "confident": 2.75, "anchor": -1.0, "near": -4.0}
STRANGERS_ACCEPTED = 1e-4
# Fewer people than this would give the judge their own quirks.
MIN_SUBJECTS = 5

# The advised number. A fit on a mix of sizes made more errors, static and adapting.
_SAMPLES = 5
_OTHERS = 30
# Each subject weighs as this many independent trials against the penalty on large weights.
_TRIALS_PER_SUBJECT = 20
# Of the logs of size and pace: about what a second day shows on one pen tablet. With more,
# lookalikes got in more often, and with less, owners who drew smaller and slower less often.
_DAY_DEVIATION = 0.135
# Gestures that default enrolment refuses are no login's concern, but still show how people differ.
_REFUSED_WEIGHT = 0.2
# A column this large needs so small a weight that the penalty leaves it free.
_UNPENALISED = 10
_KNOWING_THE_SHAPE: tuple[Kind, ...] = ("forgery", "lookalike")


@dataclass(frozen=True, slots=True)
class Example:
    corpus: int
    subject: str
    admitted: bool
    kind: Kind
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Calibration:
    """Unless `refitted`, too few subjects met a forger or a lookalike, so the judge is ours."""

    onnx: bytes
    refitted: bool


def calibration_accounts(recordings: Sequence[Recording]) -> list[Account]:
    return accounts(recordings, _SAMPLES, _OTHERS)


def examples(corpus: int, account: Account) -> Iterable[Example]:
    template, refusal = enrolled(account)
    rng = np.random.default_rng([corpus, *account.subject.encode()])
    for kind, capture in account.attempts:
        if template is None or isinstance(capture, InfocapError):
            continue
        try:
            movement = template.movement(capture)
        except InfocapError:
            continue
        if comparison := template.profile.compare(_on_another_day(movement, rng)):
            yield Example(corpus, account.subject, refusal is None, kind, comparison.evidence())


def calibrate(seen: Sequence[Example]) -> Calibration:
    """Fit the judge, then raise the thresholds if over 1 stranger in 10,000 would get in."""
    if len({(e.corpus, e.subject) for e in seen if e.kind != "owner"}) < MIN_SUBJECTS:
        raise InfocapError(
            "invalid_corpus", f"Calibration needs at least {MIN_SUBJECTS} subjects with impostors."
        )
    fitted = _fit(seen)
    judge = fitted or Judge(**DecisionModel.shipped().judge)
    margin = 0.0
    if strangers := [e.evidence for e in seen if e.kind == "stranger" and e.admitted]:
        scores = list(map(DecisionModel(to_onnx(judge, THRESHOLDS)).score, strangers))
        highest = np.quantile(scores, 1 - STRANGERS_ACCEPTED, method="inverted_cdf")
        margin = max(0.0, round(float(highest) - THRESHOLDS["standard"] + 0.01, 2))
    thresholds = {name: threshold + margin for name, threshold in THRESHOLDS.items()}
    return Calibration(to_onnx(judge, thresholds), fitted is not None)


def _on_another_day(movement: Movement, rng: np.random.Generator) -> Movement:
    """Most corpora hold one sitting on one screen, and would make size and pace seem reliable."""
    size, slowness = np.exp(rng.normal(0, _DAY_DEVIATION, 2))
    return replace(
        movement, positions=movement.positions * size, frame_ms=movement.frame_ms * slowness
    )


def _fit(seen: Sequence[Example]) -> Judge | None:
    attacked = {(e.corpus, e.subject) for e in seen if e.kind in _KNOWING_THE_SHAPE}
    rows = [e for e in seen if (e.corpus, e.subject) in attacked and e.kind != "stranger"]
    if len({(e.corpus, e.subject) for e in rows if e.kind == "owner"}) < MIN_SUBJECTS:
        return None
    evidence = np.array([e.evidence for e in rows])
    # Each corpus counts the same however large, and within it owners as much as impostors.
    groups = [(e.corpus, e.kind == "owner") for e in rows]
    sizes = Counter(groups)
    weights = np.array([(1 if e.admitted else _REFUSED_WEIGHT) for e in rows], float)
    weights /= [sizes[group] for group in groups]
    weights *= _TRIALS_PER_SUBJECT * len(attacked) / weights.sum()
    centre, scale = evidence.mean(axis=0), evidence.std(axis=0) + 1e-6
    # An intercept for each corpus, or the slopes would learn to tell the corpora apart.
    corpora = np.array([e.corpus for e in rows])
    membership = (corpora[:, np.newaxis] == np.unique(corpora)).astype(float)
    membership -= np.average(membership, axis=0, weights=weights)
    regression = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(
        np.hstack([(evidence - centre) / scale, _UNPENALISED * membership]),
        [is_owner for _, is_owner in groups],
        weights,
    )
    # Rounded, so that another machine's arithmetic builds the same model.
    slopes = (regression.coef_[0, : len(scale)] / scale).round(2)
    intercept = round(float(regression.intercept_[0] - centre @ slopes), 2)
    return Judge(dict(zip(Evidence._fields, slopes.tolist(), strict=True)), intercept)
