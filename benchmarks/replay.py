"""How many edited recordings get in, and how many real repeats are taken for one.

`python -m benchmarks.replay`. Each check goes through the index, as a login's does.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from benchmarks.corpora import ADMITTED, NAMES, Corpus
from benchmarks.inputs.edits import EDITS
from benchmarks.measuring import best_ms, heading, row
from infocap_core import InfocapError, Template, Trace, enrol, fingerprint, is_copy
from infocap_core.replay.index import likeliest, search_key
from infocap_core.synthesis import Writer

LONG_HISTORY = 500


class History:
    def __init__(self, template: Template, traces: list[Trace]) -> None:
        self.template, self.traces = template, traces
        self.marks = [fingerprint(template.movement(trace)) for trace in traces]
        self.keys = [search_key(mark, self.marks[0]) for mark in self.marks]

    def holds_original(self, mark: bytes, count: int | None = None) -> bool:
        places = likeliest(search_key(mark, self.marks[0]), b"".join(self.keys[:count]))
        return is_copy(mark, [self.marks[place] for place in places])

    def false_alarms(self) -> Iterator[bool]:
        return (self.holds_original(mark, n) for n, mark in enumerate(self.marks) if n)

    def lets_in(self, copy: Trace) -> bool:
        with suppress(InfocapError):
            movement = self.template.movement(copy)
            matches = self.template.verify(movement).accepted
            return matches and not self.holds_original(fingerprint(movement))
        return False


def accounts(corpus: Corpus) -> Iterator[History]:
    for samples, own, _ in corpus.accounts:
        with suppress(InfocapError):  # which leaves out an account with a faulty recording
            traces = [Trace.from_dict(corpus.drawings[n]) for n in samples + own]
            yield History(enrol(traces[: len(samples)], check=False), traces)


def generated() -> Iterator[History]:
    """Nobody was recorded often enough to fill a history."""
    for seed in range(12):
        writer = Writer(seed, "leap") if seed % 3 == 2 else Writer(seed, fingers=1 + seed % 3)
        traces = [Trace.from_dict(writer.draw(n)) for n in range(LONG_HISTORY)]
        yield History(enrol(traces[:5], check=False), traces)


def main() -> None:
    corpora = {name: accounts(Corpus.named(name)) for name in NAMES}
    by_edit: dict[str, Counter[bool]] = {name: Counter() for name in EDITS}
    heading("Corpus", "Copies that get in", "Repeats taken for copies")
    for corpus, people in (corpora | {f"Generated, {LONG_HISTORY} each": generated()}).items():
        copies, repeats = Counter[bool](), Counter[bool]()
        for history in people:
            repeats.update(history.false_alarms())
            for name, edit in EDITS.items():
                originals = history.traces[2], history.traces[-2]
                edited = (Trace.from_dict(edit(trace.to_dict())) for trace in originals)
                copies += (got_in := Counter(map(history.lets_in, edited)))
                by_edit[name] += got_in if corpus in ADMITTED else Counter()
        row(
            corpus,
            f"{copies[True] / copies.total():.1%}",
            f"{repeats[True]} of {repeats.total():,}",
        )
    heading(f"Edit, on {', '.join(ADMITTED)}", "Gets in")
    for name, counts in by_edit.items():
        row(name, f"{counts[True]} of {counts.total()}")
    history = next(generated())
    heading("History", "ms a check")
    for count in (5, 50, LONG_HISTORY - 1):
        row(count, best_ms(partial(history.holds_original, history.marks[-1], count)))


if __name__ == "__main__":
    main()
