"""Running a corpus's trials on the product."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from benchmarks.corpora import Account, Corpus
from benchmarks.inputs.drawings import Drawing
from infocap_core import InfocapError, Level, Template, Trace, enrol
from infocap_core.evaluation.rates import error_curve


class Trial(NamedTuple):
    """A refused trace has no score. `admitted` is whether default enrolment takes the account."""

    kind: str
    score: float
    accepted: bool
    admitted: bool


def trials(corpus: Corpus, adapting: bool, level: Level = "standard") -> Iterator[Trial]:
    """With `adapting`, every accepted attempt is offered to the template, whoever made it."""
    traces = list(map(readable, corpus.drawings))
    for account in corpus.accounts:
        samples = [trace for place in account.samples if (trace := traces[place])]
        template, admitted = enrolled(samples, check=False), bool(enrolled(samples, check=True))
        for place, kind in _in_turn(account):
            match = None
            if template and (trace := traces[place]):
                with suppress(InfocapError):
                    match = template.verify(trace, level)
                if match and adapting:
                    template = template.adapt(trace, match)
            yield Trial(kind, -np.inf if match is None else match.score, bool(match), admitted)


def _in_turn(account: Account) -> Iterator[tuple[int, str]]:
    """The owner's attempts in order, with the impostors dealt out between them."""
    for turn, place in enumerate(account.own):
        yield place, "genuine"
        yield from account.impostors[turn :: len(account.own)]


def readable(drawing: Drawing) -> Trace | None:
    with suppress(InfocapError):
        return Trace.from_dict(drawing)
    return None


def enrolled(samples: list[Trace], check: bool) -> Template | None:
    with suppress(InfocapError):
        return enrol(samples, check)
    return None


def equal_error_rates(scored: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Against each kind of impostor, as a share."""
    kinds, scores = map(np.array, zip(*scored, strict=True))
    rates = {}
    for kind in sorted({*kinds.tolist()} - {"genuine"}, reverse=True):
        chosen = np.isin(kinds, [kind, "genuine"])
        errors = np.array(error_curve(scores[chosen], kinds[chosen] == "genuine"))
        rates[kind] = float(errors[:, np.abs(errors[0] - errors[1]).argmin()].mean())
    return rates
