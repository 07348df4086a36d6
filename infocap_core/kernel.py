"""The one way in which hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them vectorise. Inputs are finite: `Trace` sees to that.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"arcp", "contract", "nnan", "nsz", "reassoc"},
}


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use, and keep the result on disk where that is possible."""
    try:
        return cast(_Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # A read-only install with no home folder has nowhere to cache.
        return cast(_Function, numba.njit(**_OPTIONS)(function))
