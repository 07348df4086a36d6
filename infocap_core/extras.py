"""Optional libraries are imported where they are used, and their absence is a named refusal."""

from collections.abc import Iterator
from contextlib import contextmanager

from infocap_core.errors import InfocapError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wraps the imports that the extra named `extra` provides."""
    try:
        yield
    except ImportError as error:
        raise InfocapError(
            "missing_extra", f"{error}. Install the `{extra}` extra: pip install '.[{extra}]'."
        ) from error
