"""What owners and forgers meet, and errors beside tuned DTW: `python -m benchmarks.accuracy`."""

from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import unseen
from benchmarks.measuring import CORPORA, corpus_name, heading, row, trials, yardstick
from infocap_core import LEVELS, DecisionModel, Level, Template, Trace, enrol

PROTOCOLS = ("static", "adapting")
ADMITTED_CORPORA = ("svc2004_task2", "biotouch", "airsig")
# The only corpus with a second day and skilled forgers.
[SIGNATURES] = (path for path in CORPORA if corpus_name(path) == "svc2004_task2")
FREE_TRIES = 5


def at_level(level: Level) -> Any:
    """The yardsticks know only the default level, so this one stands in for it."""
    model = DecisionModel.shipped()
    return patch.object(
        model, "thresholds", model.thresholds | {"standard": model.thresholds[level]}
    )


def share(counts: list[int] | None, *, rejected: bool = False) -> str:
    if counts is None:
        return ""
    errors = counts[1] - counts[0] if rejected else counts[0]
    return f"{errors / counts[1]:.1%}" if errors else f"0 of {counts[1]:,}"


def later_day() -> None:
    heading("Drawn", "Tries", "Logins", "Forgeries", "Tries, taught", "Forgeries, taught")
    for change, rates in yardstick("returning").score(SIGNATURES).items():
        row(change, *(f"{rate:.1f}%" for rate in rates.values()))


def forgers_chance() -> None:
    """Each run of five forgeries is one attack, and each account's are in the order made."""

    def breaks_in(template: Template, forgeries: list[Trace], level: Level) -> list[bool]:
        accepted = [template.verify(each, level).accepted for each in forgeries]
        return [any(accepted[n : n + FREE_TRIES]) for n in range(0, len(accepted), FREE_TRIES)]

    drawings, accounts = trials(SIGNATURES)
    traces = [Trace.from_dict(drawing) for drawing in drawings]
    heading("Level", "As enrolled", "After 15 logins")
    for level in LEVELS:
        fresh, adapted = [], []
        for samples, own, impostors in accounts:
            forgeries = [traces[n] for n, kind in impostors if kind == "skilled"]
            template = enrol([traces[n] for n in samples])
            fresh += breaks_in(template, forgeries, level)
            for n in own:
                template = template.adapt(traces[n])
            adapted += breaks_in(template, forgeries, level)
        row(level, *(f"{np.mean(attacks):.1%}" for attacks in (fresh, adapted)))


def equal_error_rates(results: dict[str, Any]) -> None:
    heading("Corpus", "Impostor", "DTW", "Static", "Adapting")
    for name, result in results.items():
        for kind, baseline in result["baseline"].items():
            rates = baseline, *(result[protocol]["eer"][kind] for protocol in PROTOCOLS)
            row(name, kind, *(f"{rate:.2f}%" for rate in rates))
    print("\nEER / DTW's:", *(f"{p} {yardstick().mean_ratio(results, p):.2f}" for p in PROTOCOLS))


def decisions(results: dict[tuple[Level, str], Any]) -> None:
    impostors = {"Skilled": "skilled", "Same word": "shape", "Random": "random"}
    heading("Level", "Corpus", "Admitted", "Protocol", "Owners rejected", *impostors)
    for (level, name), result in results.items():
        for protocol in PROTOCOLS:
            accepted = result[protocol]["accepted"]
            row(
                *(level, name, f"{result['admitted']:.0%}", protocol),
                share(accepted["genuine"], rejected=True),
                *(share(accepted.get(kind)) for kind in impostors.values()),
            )


def main() -> None:
    score = yardstick()
    later_day()
    forgers_chance()
    set_aside = {
        name: {"baseline": score.score_baseline(rows, accounts)}
        | score.score_product(rows, accounts, PROTOCOLS)
        for name, rows, accounts in unseen.corpora()
    }
    equal_error_rates(set_aside)
    paths = {corpus_name(path): path for path in CORPORA}
    developed_on = {name: score.score(path, wide=True) for name, path in paths.items()}
    equal_error_rates(developed_on)
    levels: dict[tuple[Level, str], Any] = {
        ("standard", "Words, by pen"): set_aside["Words, by pen"]
    }
    levels |= {("standard", name): developed_on[name] for name in ADMITTED_CORPORA}
    with at_level("strict"):
        for name in ADMITTED_CORPORA:
            levels["strict", name] = score.score(paths[name], wide=True, baseline=False)
    decisions(levels)


if __name__ == "__main__":
    main()
