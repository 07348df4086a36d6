"""Point lights and stick figures, white on black and without perspective (section 2.6)."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.extras import needs_extra
from infocap_core.walkers.body import ORIGIN, PARENTS
from infocap_core.walkers.schemes import Walker

Style = Literal["sticks", "points"]
_FPS = 25
_STILLS = 6
_WIDTH, _HEIGHT = 240, 360
_OVERSAMPLING = 2
_DOT = 3 * _OVERSAMPLING


def animate(
    walkers: Mapping[str, Walker], path: str | Path, style: Style = "sticks", view_deg: float = 30
) -> None:
    """Side by side under their captions, to one scale: a .gif, or else stills of one cycle.

    A view of 0 degrees is from the front, and one of 90 from their right.
    """
    with needs_extra("plot"):
        from PIL import Image, ImageDraw, ImageFont

    moving = Path(path).suffix.lower() == ".gif"
    cycles = _looping(walkers) if moving else [np.arange(_STILLS) / _STILLS] * len(walkers)
    view = np.radians(view_deg)
    screen = np.array([[np.sin(view), 0], [np.cos(view), 0], [0, -1]])
    dots = np.stack(
        [w.markers(c)[:, :, ORIGIN] @ screen for w, c in zip(walkers.values(), cycles, strict=True)]
    ).swapaxes(0, 1)
    cell = _OVERSAMPLING * np.array([_WIDTH, _HEIGHT])
    low, high = dots.min(axis=(0, 1, 2)), dots.max(axis=(0, 1, 2))
    dots = (dots - (low + high) / 2) * (0.82 * cell / (high - low)).min() + cell * (0.5, 0.47)
    dots[..., 0] += cell[0] * np.arange(len(walkers))[:, np.newaxis]
    font, frames = ImageFont.load_default(14 * _OVERSAMPLING), []
    for figures in dots:
        frame = Image.new("L", (cell[0] * len(walkers), cell[1]))
        draw = ImageDraw.Draw(frame)
        for column, (caption, figure) in enumerate(zip(walkers, figures, strict=True)):
            draw.text(tuple(cell * (column + 0.5, 0.96)), caption, 160, font, "mm")
            for point, parent in zip(figure, PARENTS, strict=True):
                if style == "sticks" and parent >= 0:
                    draw.line([*point, *figure[parent]], 255, _OVERSAMPLING)
                draw.ellipse([*point - _DOT, *point + _DOT], 255)
        frames.append(frame.reduce(_OVERSAMPLING))
    if moving:
        frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 // _FPS, loop=0)
    else:
        Image.fromarray(np.vstack([np.asarray(frame) for frame in frames])).save(path)


def _looping(walkers: Mapping[str, Walker]) -> list[FloatArray]:
    """Each one's place in the cycle at each frame, with paces nudged so that all loop at once."""
    periods = _FPS * np.array([walker.period_s for walker in walkers.values()])
    lengths = np.arange(_FPS // 2, 8 * _FPS)
    cycles = lengths[:, np.newaxis] / periods
    whole = np.maximum(cycles.round(), 1)
    best = np.abs(whole / cycles - 1).max(axis=1).round(2).argmin()
    return [count * np.arange(lengths[best]) / lengths[best] for count in whole[best]]
