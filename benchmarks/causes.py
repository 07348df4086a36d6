"""How often a real trace with a known change gets its cause: `python -m benchmarks.causes`."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from benchmarks import unseen
from benchmarks.corpora import ADMITTED, Corpus
from benchmarks.inputs import drawings
from benchmarks.inputs.drawings import Drawing
from benchmarks.inputs.edits import cropped
from benchmarks.measuring import heading, row
from benchmarks.scoring import enrolled
from infocap_core import InfocapError, Trace

CHANGES: dict[str, tuple[str, Callable[[Drawing], Drawing]]] = {
    "At 0.6 of the size": ("smaller", lambda d: drawings.scaled(d, 0.6)),
    "At 1.6 times the size": ("larger", lambda d: drawings.scaled(d, 1.6)),
    "In 1.6 times the time": ("slower", lambda d: drawings.retimed(d, lambda t: 1.6 * t)),
    "In 0.6 of the time": ("faster", lambda d: drawings.retimed(d, lambda t: 0.6 * t)),
    "Turned 30°": ("turned", lambda d: drawings.turned(d, 30)),
    "Turned 90°": ("turned", lambda d: drawings.turned(d, 90)),
    "The first half": ("cut_short", lambda d: cropped(d, 0, 0.5)),
    "The first 70%": ("cut_short", lambda d: cropped(d, 0, 0.7)),
}
STRANGER = "Another person's other gesture"


def findings(corpus: Corpus, every: int = 1) -> Iterator[tuple[str, bool]]:
    """Each change, and whether its cause was among those named."""
    for samples, own, impostors in corpus.accounts[::every]:
        template = enrolled([Trace.from_dict(corpus.drawings[n]) for n in samples], check=True)
        owners = [corpus.drawings[n] for n in (own[0], own[-1])]
        tries = [
            (name, cause, change(d)) for name, (cause, change) in CHANGES.items() for d in owners
        ]
        strangers = [n for n, kind in impostors if kind == "random"]
        tries += [(STRANGER, "other_gesture", corpus.drawings[n]) for n in strangers[::97][:4]]
        for name, cause, drawing in tries if template else []:
            with suppress(InfocapError):
                assert template is not None
                yield name, cause in template.causes(Trace.from_dict(drawing))


def main() -> None:
    corpora: dict[str, tuple[Corpus, int]] = {name: (Corpus.named(name), 1) for name in ADMITTED}
    corpora[unseen.WORDS_BY_PEN] = unseen.corpora()[unseen.WORDS_BY_PEN], 7
    named: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for name, (corpus, every) in corpora.items():
        for change, is_named in findings(corpus, every):
            named[change, name].append(is_named)
    heading("Change", *corpora)
    for change in (*CHANGES, STRANGER):
        cells = (named[change, name] for name in corpora)
        row(change, *(f"{sum(cell) / len(cell):.0%}" if cell else "" for cell in cells))


if __name__ == "__main__":
    main()
