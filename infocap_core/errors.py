"""The one exception that every refusal raises."""

from functools import partial
from typing import Any

# A message may quote its input, which can be of any length. Its end often says where that was.
_HEAD_CHARACTERS, _TAIL_CHARACTERS = 600, 200


class InfocapError(Exception):
    """A refusal: `code` is stable, and the message says what happened and how to mend it.

    `details` holds JSON values that a caller can act on, such as `sample_index`.
    Neither the message nor the details ever hold a coordinate.
    """

    def __init__(self, code: str, message: str, **details: Any) -> None:
        if len(message) > _HEAD_CHARACTERS + _TAIL_CHARACTERS:
            message = f"{message[: _HEAD_CHARACTERS - 3]}...{message[-_TAIL_CHARACTERS:]}"
        super().__init__(message)
        self.code = code
        self.details = details

    def __reduce__(self) -> tuple[Any, ...]:
        # Lets a refusal cross a process pool with its code.
        return partial(type(self), **self.details), (self.code, str(self))

    def in_sample(self, index: int) -> "InfocapError":
        """The same refusal, naming the 0-based sample that caused it."""
        return InfocapError(
            self.code, f"samples[{index}]: {self}", **self.details, sample_index=index
        )
