"""What owners and forgers meet, and errors beside tuned DTW: `python -m benchmarks.accuracy`."""

from statistics import geometric_mean

from benchmarks import dtw_peer, later_day, unseen
from benchmarks.corpora import ADMITTED, NAMES, Corpus
from benchmarks.measuring import heading, row
from benchmarks.scoring import Trial, equal_error_rates, trials
from infocap_core import LEVELS

# In a ratio, an error rate counts as no less than this, which the corpora cannot resolve.
_LEAST_RATE = 0.001


def against_dtw(corpora: dict[str, Corpus]) -> None:
    heading("Corpus", "Impostor", "DTW", "Static", "Adapting")
    ratios = []
    for name, corpus in corpora.items():
        ours = [
            equal_error_rates((trial.kind, trial.score) for trial in trials(corpus, adapting))
            for adapting in (False, True)
        ]
        for kind, peer in equal_error_rates(dtw_peer.scores(corpus)).items():
            row(name, kind, *(f"{rate:.2%}" for rate in (peer, *(each[kind] for each in ours))))
            if kind != "random":
                ratios.append([max(e[kind], _LEAST_RATE) / max(peer, _LEAST_RATE) for e in ours])
    static, adapted = map(geometric_mean, zip(*ratios, strict=True))
    print(f"\nEER / DTW's: static {static:.2f}, adapting {adapted:.2f}")


def decisions(corpora: dict[str, Corpus]) -> None:
    heading("Level", "Corpus", "Owners rejected", "Skilled", "Same word", "Random")
    for level in LEVELS:
        for name, corpus in corpora.items():
            runs = [list(trials(corpus, adapting, level)) for adapting in (False, True)]
            kinds = "genuine", "skilled", "shape", "random"
            cells = (filter(None, (_errors(run, kind) for run in runs)) for kind in kinds)
            row(level, name, *map(", ".join, cells))


def _errors(run: list[Trial], kind: str) -> str:
    wrong = [t.accepted != (kind == "genuine") for t in run if t.admitted and t.kind == kind]
    if not wrong:
        return ""
    return f"{sum(wrong) / len(wrong):.1%}" if any(wrong) else f"0 of {len(wrong):,}"


def main() -> None:
    signatures = Corpus.named(later_day.CORPUS)
    later_day.logins(signatures)
    later_day.forgers_chance(signatures)
    against_dtw(set_aside := unseen.corpora())
    against_dtw(developed_on := {name: Corpus.named(name) for name in NAMES})
    words = {unseen.WORDS_BY_PEN: set_aside[unseen.WORDS_BY_PEN]}
    decisions(words | {name: developed_on[name] for name in ADMITTED})


if __name__ == "__main__":
    main()
