"""How a study reads and prepares its recordings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from infocap_core.errors import InfocapError
from infocap_core.formats.checks import refusals_name
from infocap_core.information.options import (
    ALIGNMENTS,
    REDUCTIONS,
    Method,
    Reduction,
    check_choice,
)
from infocap_core.motion import Motion, comparable, read_motion
from infocap_core.motion.bounds import checked_hz
from infocap_core.study.outcomes import Comparison


@dataclass(frozen=True, slots=True)
class Settings:
    """`fps` is as in `read_motion`. `cutoff_hz` is None for its default, and 0 for no filter."""

    fps: float | None = None
    alignment: Method = "ctw"
    reduction: Reduction = "pca"
    cutoff_hz: float | None = None

    def __post_init__(self) -> None:
        check_choice("alignment", self.alignment, ALIGNMENTS)
        check_choice("reduction", self.reduction, REDUCTIONS)
        if self.fps is not None:
            checked_hz(self.fps, "fps")
        if self.cutoff_hz not in (None, 0):
            checked_hz(self.cutoff_hz, "The cut-off, unless it is 0,")


Reader = Callable[[Path, Settings], Motion]


def read_recording(path: Path, settings: Settings) -> Motion:
    return read_motion(
        path,
        fps=settings.fps,
        cutoff_hz="auto" if settings.cutoff_hz is None else settings.cutoff_hz or None,
        fill_gaps=settings.reduction != "ppca",
    )


# Each take is in several comparisons. Only for a process that ends with its study: files change.
read_once = lru_cache(maxsize=32)(read_recording)


@contextmanager
def opened(
    comparison: Comparison, settings: Settings, read: Reader = read_recording
) -> Iterator[tuple[Motion, Motion]]:
    """Both motions in the same terms. Refusals, here or within, name files as `comparison` does."""
    try:
        a, b = (read(comparison.root / name, settings) for name in (comparison.a, comparison.b))
    except InfocapError as error:
        prefix = str(comparison.root / "_")[:-1]
        raise InfocapError(
            error.code, str(error).removeprefix(prefix).replace(f" {prefix}", " ")
        ) from None
    with refusals_name(f"{comparison.a} and {comparison.b}"):
        yield comparable(a, b)
