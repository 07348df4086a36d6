"""Pictures of a study, each narrow enough for a phone."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from infocap_core.extras import needs_extra
from infocap_core.printing import printable
from infocap_core.study.diagnosis import RATES_HZ, Diagnosis, diagnose
from infocap_core.study.outcomes import Comparison, Measurement, Outcome, summaries
from infocap_core.study.recordings import Settings, opened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_WIDTH_IN = 5.6
_MOST_BARS = 30
_LABEL_CHARACTERS = 36
_GUIDE = "0.6"


def diagnostic_figures(comparison: Comparison, settings: Settings) -> dict[str, "Figure"]:
    """Section 6.4's pictures of one pair, by the names in `DIAGNOSTICS`."""
    with opened(comparison, settings) as (a, b):
        return figures_of(diagnose(a, b, settings))


def figures_of(diagnosis: Diagnosis) -> dict[str, "Figure"]:
    return {name: draw(diagnosis) for name, draw in DIAGNOSTICS.items()}


def overview_figure(outcomes: Sequence[Outcome]) -> "Figure":
    """Bars with and without alignment: of each group or, if there is one, of its comparisons."""
    measured = [outcome for outcome in outcomes if isinstance(outcome, Measurement)]
    if len(groups := summaries(measured)) > 1:
        title = "Mean throughput by group"
        bars = [(_label(group.group), group.bps, group.unaligned_bps) for group in groups]
    else:
        title = "TP(A|B)"
        bars = [(f"{_label(m.a)}\n{_label(m.b)}", m.bps, m.unaligned_bps) for m in measured]
    if len(bars) > _MOST_BARS:
        title, bars = f"{title}, the first {_MOST_BARS} of {len(bars):,}", bars[:_MOST_BARS]
    figure, [axes] = _panels(title, 1, 1.5 + 0.4 * len(bars))
    places = np.arange(len(bars))
    axes.barh(places - 0.2, [bar[1] for bar in bars], 0.4, label="aligned")
    axes.barh(places + 0.2, [bar[2] or 0 for bar in bars], 0.4, label="unaligned", color=_GUIDE)
    axes.set_yticks(places, [bar[0] for bar in bars], fontsize="x-small")
    axes.set(xlabel="bit/s", ylim=(max(len(bars), 1) - 0.4, -0.6))
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def _paths(d: Diagnosis) -> "Figure":
    # Where each one stood plays no part in the metric.
    a, b = d.a - d.a.mean(axis=0), d.b - d.b.mean(axis=0)
    first = int(a.std(axis=0).argmax())
    # The second is the widest in what the first does not show, or else it would be its neighbour.
    rest = (a - np.outer(a[:, first], a[:, first] @ a / (a[:, first] @ a[:, first]))).std(axis=0)
    widest = list(dict.fromkeys([first, int(rest.argmax())]))
    figure, panels = _panels("The features that move most", 2 * len(widest) - 1, 3.7 * len(widest))
    seconds = np.arange(max(len(d.a), len(d.b))) / d.fps
    steps = d.path[np.unique(d.path[:, 0], return_index=True)[1]]
    for axes, k in zip(panels, widest, strict=False):
        axes.plot(seconds[: len(a)], a[:, k], label="A")
        axes.plot(seconds[steps[:, 0]], b[steps[:, 1], k], label="B, aligned")
        axes.plot(seconds[: len(b)], b[:, k], ":", color=_GUIDE, label="B, as recorded")
        axes.set(xlabel="Time, s", ylabel=_label(d.features[k]))
    if len(widest) == 2:
        for side in (a, b):
            panels[2].plot(*side[:, widest].T)
        panels[2].set(xlabel=panels[0].get_ylabel(), ylabel=panels[1].get_ylabel())
    figure.legend(handles=panels[0].lines, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _warp(d: Diagnosis) -> "Figure":
    figure, [axes] = _panels("The warp", 1, 4.5)
    axes.plot([0, (len(d.a) - 1) / d.fps], [0, (len(d.b) - 1) / d.fps], ":", color=_GUIDE)
    axes.plot(*(d.path / d.fps).T)
    axes.set(xlabel="Time in A, s", ylabel="Time in B, s")
    return figure


def _residuals(d: Diagnosis) -> "Figure":
    figure, (course, lags, spread) = _panels("A's AR(2) residuals, in deviations", 3, 7.5)
    autocorrelation = d.autocorrelation
    typical = np.argsort(autocorrelation[1])[autocorrelation.shape[1] // 2]
    course.plot((np.arange(len(d.residuals)) + 2) / d.fps, d.residuals[:, typical], linewidth=0.8)
    course.set(xlabel="Time, s", ylabel="A typical feature")

    low, middle, high = np.percentile(autocorrelation, (10, 50, 90), axis=1)
    chance = 1.96 / np.sqrt(len(d.residuals))
    lags.axhspan(-chance, chance, color=_GUIDE, alpha=0.3, label="white noise, 95%")
    lags.fill_between(range(len(low)), low, high, alpha=0.25, label="80% of features")
    lags.plot(middle, ".-", label="median")
    lags.set(xlabel="Lag, frames", ylabel="Autocorrelation")

    values = d.residuals[~np.isnan(d.residuals)]
    heights, edges = np.histogram(values, 60, density=True)
    spread.stairs(heights, edges, fill=True, label=f"excess kurtosis {d.excess_kurtosis:.1f}")
    x = np.linspace(edges[0], edges[-1], 400)
    spread.plot(x, np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi), label="Gaussian")
    spread.set(xlabel="Residual, all features", ylabel="Density", yscale="log")
    spread.set_ylim(heights[heights > 0].min() / 2, 20 * heights.max())
    for axes in (lags, spread):
        axes.legend(fontsize="small", frameon=False, loc="upper right")
    return figure


def _frame_rate(d: Diagnosis) -> "Figure":
    figure, axes = _curve("Throughput against frame rate", d.by_rate, d.bps)
    ticks = [rate for rate in d.by_rate if rate != d.fps or rate in RATES_HZ]
    axes.set_xticks(ticks, [f"{rate:g}" for rate in ticks])
    axes.set_xticks([], minor=True)
    axes.set_xlabel("Frame rate, Hz")
    return figure


def _noise(d: Diagnosis) -> "Figure":
    figure, axes = _curve("Throughput against added noise", d.by_noise, d.bps)
    axes.set_xlabel("Noise, as a share of each feature's deviation")
    return figure


DIAGNOSTICS = {
    "paths": _paths,
    "warp": _warp,
    "residuals": _residuals,
    "frame-rate": _frame_rate,
    "noise": _noise,
}


def _curve(title: str, bps: dict[float, float], own_bps: float) -> tuple["Figure", "Axes"]:
    figure, [axes] = _panels(title, 1, 3.8)
    axes.axhline(0, color="0.85")
    axes.axhline(own_bps, linestyle=":", color=_GUIDE, label=f"as measured, {own_bps:,.1f}")
    axes.plot(list(bps), list(bps.values()), "o-")
    axes.set(xscale="log", ylabel="TP(A|B), bit/s")
    axes.legend(frameon=False)
    return figure, axes


def _panels(title: str, count: int, height_in: float) -> tuple["Figure", list["Axes"]]:
    with needs_extra("plot"):
        from matplotlib.figure import Figure
    figure = Figure(figsize=(_WIDTH_IN, height_in), dpi=150, layout="constrained")
    figure.suptitle(title)
    panels = list(figure.subplots(count, squeeze=False)[:, 0])
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _label(name: str) -> str:
    """The end of a name, in letters that the font has, and never read as TeX."""
    from matplotlib.font_manager import findfont, get_font

    font = get_font(findfont("DejaVu Sans"))
    if len(name) > _LABEL_CHARACTERS:
        name = "\N{HORIZONTAL ELLIPSIS}" + name[1 - _LABEL_CHARACTERS :]
    drawn = "".join(c if font.get_char_index(ord(c)) else "?" for c in printable(name))
    return drawn.replace("$", r"\$")
