"""What the meter says. The codes are stable; the wording may improve."""

from typing import NamedTuple


class Advice(NamedTuple):
    warning: str
    suggestion: str


# The most telling first: the first finding gives the warning.
ADVICE = {
    "not_repeatable": Advice(
        "The samples differ too much from each other.",
        "Redraw any sample that went wrong, and keep to one way of drawing it.",
    ),
    "copied_fingers": Advice(
        "The fingers copy or mirror each other, so the extra ones add little.",
        "Give each finger its own path, or draw something richer with one.",
    ),
    "repeated_motif": Advice(
        "The gesture repeats one motif, and repeats are easy to guess.",
        "Make each part different from the last.",
    ),
    "common_shape": Advice(
        "This looks like {shape}, which is among the first things that anyone would try.",
        "Avoid single shapes, letters and digits: write a word or a doodle of your own.",
    ),
    "too_short": Advice(
        "The gesture is too short or too plain.",
        "Draw something longer, with more turns and loops.",
    ),
}
