"""The strength meter on real gestures: `python -m benchmarks.validation`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import spearmanr

from benchmarks.corpora import NAMES, Corpus
from benchmarks.inputs import drawings
from benchmarks.inputs.drawings import Drawing, size
from benchmarks.measuring import heading, row
from benchmarks.scoring import equal_error_rates
from infocap_core import InfocapError, Template, Trace, enrol, strength

CHANGES: dict[str, Callable[[Drawing], Drawing]] = {
    "Resampled to 60 Hz": lambda drawing: drawings.resampled(drawing, 60),
    "Resampled to 120 Hz": lambda drawing: drawings.resampled(drawing, 120),
    "Resampled to 240 Hz": lambda drawing: drawings.resampled(drawing, 240),
    "Half speed": lambda drawing: drawings.retimed(drawing, lambda t: 2 * t),
    "Lifts 80 ms longer": lambda drawing: drawings.paused(drawing, 80),
    "Times swayed by 40 ms": lambda d: drawings.retimed(d, lambda t: t + 40 * np.sin(t / 250)),
    "Jitter of 0.3% of the size": lambda drawing: drawings.jittered(drawing, 0.003 * size(drawing)),
}


@dataclass(frozen=True)
class Rated:
    corpus: str
    score: int
    bits: float
    eer: float
    best_impostor: float
    bits_after: dict[str, float]


def attempt_score(template: Template, drawing: Drawing) -> float:
    try:
        return template.verify(Trace.from_dict(drawing)).score
    except InfocapError:
        return -np.inf


def rated(corpus: str, samples: list[Drawing], own: list[Drawing], others: list[Drawing]) -> Rated:
    def read(drawings: list[Drawing]) -> list[Trace]:
        return [Trace.from_dict(drawing) for drawing in drawings]

    rating, template = strength(read(samples)), enrol(read(samples), check=False)
    scores = [[attempt_score(template, drawing) for drawing in side] for side in (own, others)]
    scored = [(k, s) for k, side in zip(("genuine", "impostor"), scores, strict=True) for s in side]
    return Rated(
        corpus,
        rating.score,
        rating.bits,
        100 * equal_error_rates(scored)["impostor"],
        max(scores[1]),
        {name: strength(read(list(map(change, samples)))).bits for name, change in CHANGES.items()},
    )


def rate_corpus(name: str) -> list[Rated]:
    corpus = Corpus.named(name)
    result = []
    for samples, own, impostors in corpus.accounts:
        groups = samples, own, [index for index, _ in impostors]
        try:
            result.append(rated(name, *([corpus.drawings[n] for n in g] for g in groups)))
        except InfocapError as error:
            print(f"Left out of {name}: {error.code}")
    return result


def main() -> None:
    accounts = [account for name in NAMES for account in rate_corpus(name)]
    heading("Corpus", "Median bits", "Score 0", "1", "2", "3", "4")
    for corpus in NAMES:
        own = [account for account in accounts if account.corpus == corpus]
        counts = Counter(account.score for account in own)
        row(corpus, round(np.median([a.bits for a in own])), *(counts[n] for n in range(5)))

    heading("Score", "Accounts", "Mean EER")
    for score in range(5):
        rates = [account.eer for account in accounts if account.score == score]
        row(score, len(rates), f"{np.mean(rates):.2f}%")
    bits, eers, impostors = np.array([(a.bits, a.eer, a.best_impostor) for a in accounts]).T
    print(f"\nAccounts with no errors: {np.mean(eers == 0):.0%}")
    print(f"Spearman with EER, of bits: {spearmanr(bits, eers)[0]:.2f}")
    print(f"The same, of the best impostor's own score: {spearmanr(impostors, eers)[0]:.2f}")

    passing = [account for account in accounts if account.score >= 2]
    heading(f"{len(passing)} passing accounts", "Median bits", "Over +10%", "Under -10%")
    for name in CHANGES:
        ratios = np.array([account.bits_after[name] / account.bits for account in passing])
        row(name, f"{np.median(ratios) - 1:+.1%}", (ratios > 1.1).sum(), (ratios < 0.9).sum())


if __name__ == "__main__":
    main()
