"""The choices that published throughput offers."""

from collections.abc import Sequence
from numbers import Real
from typing import Literal, get_args

from infocap_core.errors import InfocapError

Method = Literal["ctw", "dtw", "none"]
Reduction = Literal["pca", "none", "ppca", "gplvm"]
ALIGNMENTS = get_args(Method)
REDUCTIONS = get_args(Reduction)


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if not (isinstance(value, str) and value in choices):
        raise InfocapError(
            "invalid_option", f"{name} must be one of {', '.join(choices)}, not {value!r}."
        )


def check_rate(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < float("inf")):
        raise InfocapError("invalid_option", f"{name} must be a positive number, not {value!r}.")
