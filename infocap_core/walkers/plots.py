"""The efficiency experiment's plots, in the order of the thesis's figures 11 to 16."""

from collections.abc import Mapping

from infocap_core.extras import needs_extra
from infocap_core.walkers.efficiency import Efficiency
from infocap_core.walkers.schemes import Family

with needs_extra("plot"):
    from matplotlib import colormaps
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator


def efficiency_figure(results: Mapping[Family, Efficiency]) -> Figure:
    figure = Figure(figsize=(11, 13), layout="constrained")
    columns = figure.subplots(4, 2).T
    titles = {"decomposition": "error in its own Fourier scheme", "overall": "error in cm"}
    for (*by_family, areas, bests), (kind, title) in zip(columns, titles.items(), strict=True):
        for axes, (family, result) in zip(by_family, results.items(), strict=True):
            errors, best = getattr(result, kind), result.best_harmonics
            axes.set_prop_cycle(
                color=colormaps["viridis"].resampled(len(errors))(range(len(errors)))
            )
            axes.plot(result.components, errors.T, ".-", label=list(map(str, result.harmonics)))
            axes.legend(title="Harmonics", ncols=2, fontsize="small")
            axes.set_title(f"{family}PC: {title}")
            areas.plot(result.harmonics, result.area(errors), "o-", label=f"{family}PC")
            curve = errors[result.harmonics.index(best)]
            bests.plot(result.components, curve, ".-", label=f"{family}PC, {best} harmonics")
        areas.set(title=f"Area under the {title}", xlabel="Harmonics", ylabel="Area")
        bests.set_title(f"Each at its best: {title}")
        for axes in (*by_family, bests):
            axes.set(xlabel="Components", ylabel="Relative RMS error")
        areas.legend()
        bests.legend()
    for axes in figure.axes:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
