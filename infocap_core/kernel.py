"""The one way in which hot loops are compiled."""

import importlib
import sys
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
_BLAS = "scipy.linalg.cython_blas"


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use, and keep the result on disk where that is possible."""
    try:
        return cast(_Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # A read-only install with no home folder has nowhere to cache.
        return cast(_Function, numba.njit(**_OPTIONS)(function))


def skip_blas_probe() -> None:
    """For a short command: numba imports SciPy's BLAS only to see that it is there.

    No kernel uses it, and it takes an eighth of the process's time. It can be imported afterwards.
    """
    if _BLAS in sys.modules:
        return
    sys.modules[_BLAS] = None  # type: ignore[assignment]  # which makes its import fail
    try:
        importlib.import_module("numba.np.arraymath")
    finally:
        del sys.modules[_BLAS]
