"""Fitting the decision model to corpora."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from infocap_core.errors import InfocapError
from infocap_core.evaluation.accounts import Account, Kind, accounts
from infocap_core.evaluation.graph import FORGER_EVIDENCE, STRANGER_EVIDENCE, Judge, to_onnx
from infocap_core.evaluation.trials import enrolled
from infocap_core.formats import Recording
from infocap_core.matching.model import DecisionModel
from infocap_core.matching.profile import Evidence

# Scores are log odds against a forger, so these carry over from one fit to the next.
THRESHOLDS = {"standard": 1.25, "strict": 2.5, "confident": 2.5, "anchor": -1.0}
STRANGERS_ACCEPTED = 1e-4
# Fewer people than this would give a judge their own quirks.
MIN_SUBJECTS = 5

# The advised number. A fit on a mix of sizes made more errors, static and adapting.
_SAMPLES = 5
_OTHERS = 30
# Each subject weighs as this many independent trials against the penalty on large weights.
_TRIALS_PER_SUBJECT = 20
_JUDGES: dict[str, tuple[tuple[Kind, ...], tuple[str, ...]]] = {
    "forger": (("forgery", "lookalike"), FORGER_EVIDENCE),
    "stranger": (("stranger",), STRANGER_EVIDENCE),
}


@dataclass(frozen=True, slots=True)
class Example:
    corpus: int
    subject: str
    admitted: bool
    kind: Kind
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class Calibration:
    """`kept` names the shipped judges that stay, for want of impostors of their kind."""

    onnx: bytes
    kept: list[str]


def calibration_accounts(recordings: Sequence[Recording]) -> list[Account]:
    return accounts(recordings, _SAMPLES, _OTHERS)


def examples(corpus: int, account: Account) -> Iterable[Example]:
    template, refusal = enrolled(account)
    for kind, capture in account.attempts:
        if template is None or isinstance(capture, InfocapError):
            continue
        try:
            comparison = template.compare(template.movement(capture))
        except InfocapError:
            continue
        if comparison:
            yield Example(corpus, account.subject, refusal is None, kind, comparison.evidence)


def calibrate(seen: Sequence[Example]) -> Calibration:
    """Fit each judge, then raise the thresholds if over 1 stranger in 10,000 would get in."""
    fitted = {name: _fit(seen, *inputs) for name, inputs in _JUDGES.items()}
    if not any(fitted.values()):
        raise InfocapError(
            "invalid_corpus", f"Calibration needs at least {MIN_SUBJECTS} subjects with impostors."
        )
    judges = {
        name: judge or Judge(**DecisionModel.shipped().judges[name])
        for name, judge in fitted.items()
    }
    margin = 0.0
    if strangers := [e.evidence for e in seen if e.kind == "stranger" and e.admitted]:
        scores = list(map(DecisionModel(to_onnx(judges, THRESHOLDS)).score, strangers))
        highest = np.quantile(scores, 1 - STRANGERS_ACCEPTED, method="inverted_cdf")
        margin = max(0.0, round(float(highest) - THRESHOLDS["standard"] + 0.01, 2))
    thresholds = {name: threshold + margin for name, threshold in THRESHOLDS.items()}
    kept = [name for name, judge in fitted.items() if judge is None]
    return Calibration(to_onnx(judges, thresholds), kept)


def _fit(
    seen: Sequence[Example], impostors: tuple[Kind, ...], names: tuple[str, ...]
) -> Judge | None:
    attacked = {(e.corpus, e.subject) for e in seen if e.kind in impostors}
    rows = [
        e for e in seen if (e.corpus, e.subject) in attacked and e.kind in ("owner", *impostors)
    ]
    if len({(e.corpus, e.subject) for e in rows if e.kind == "owner"}) < MIN_SUBJECTS:
        return None
    evidence = np.array([[getattr(e.evidence, name) for name in names] for e in rows])
    # Each corpus counts the same however large, and within it owners as much as impostors.
    groups = [(e.corpus, e.kind == "owner") for e in rows]
    sizes = Counter(groups)
    weights = np.array([1 / sizes[group] for group in groups])
    weights *= _TRIALS_PER_SUBJECT * len(attacked) / weights.sum()
    centre, scale = evidence.mean(axis=0), evidence.std(axis=0) + 1e-6
    regression = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(
        (evidence - centre) / scale, [is_owner for _, is_owner in groups], weights
    )
    # Rounded, so that another machine's arithmetic builds the same model.
    slopes = (regression.coef_[0] / scale).round(2)
    intercept = round(float(regression.intercept_[0] - centre @ slopes), 2)
    return Judge(dict(zip(names, slopes.tolist(), strict=True)), intercept)
