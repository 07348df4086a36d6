"""A progress bar on standard error."""

from collections.abc import Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def progress(items: Iterable[_Item], label: str, total: int | None = None) -> Iterable[_Item]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    console = Console(stderr=True)
    # With no thread of its own to refresh it, the work may fork.
    return track(
        items,
        escape(label),
        total,
        auto_refresh=False,
        console=console,
        transient=console.is_terminal,
    )
