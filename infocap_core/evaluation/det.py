"""The detection error trade-off plot."""

from pathlib import Path

import numpy as np
from scipy.special import ndtri

from infocap_core.evaluation.report import Trials
from infocap_core.extras import needs_extra

_TICKS = np.array([0.0001, 0.001, 0.01, 0.05, 0.2, 0.5])


class DetPlot:
    """Made before the trials run, so that a missing library costs no wait."""

    def __init__(self, path: Path) -> None:
        with needs_extra("plot"):
            from matplotlib.figure import Figure
        self._path, self._figure = path, Figure(figsize=(8, 5.5), layout="constrained")
        self._axes = axes = self._figure.subplots()
        for axis, label in ((axes.xaxis, "Impostors accepted"), (axes.yaxis, "Owners rejected")):
            axis.set_ticks(ndtri(_TICKS), [f"{100 * tick:g}%" for tick in _TICKS])
            axis.set_label_text(label)
        ends = tuple(ndtri(_TICKS[[0, -1]]))
        axes.plot(ends, ends, color="0.8", linewidth=1)
        axes.set(xlim=ends, ylim=ends)
        axes.grid(color="0.92")
        self._colours: dict[str, str] = {}

    def add(self, corpus: str, trials: Trials) -> None:
        for (protocol, kind), curve in trials.curves().items():
            name = f"{corpus}, {kind}".replace("$", r"\$")  # Else a file's name is read as TeX.
            self._axes.plot(
                *ndtri(np.clip(curve, _TICKS[0], 1 - _TICKS[0])),
                color=self._colours.setdefault(name, f"C{len(self._colours)}"),
                linestyle="-" if protocol == "static" else "--",
                label=f" {name}, {protocol}",
            )

    def save(self) -> None:
        if self._colours:
            self._figure.legend(loc="outside right upper", fontsize="small", frameon=False)
        self._figure.savefig(self._path, dpi=150)
