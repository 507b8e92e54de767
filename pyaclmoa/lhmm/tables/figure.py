"""The plot of a clustering: along time for a series, and otherwise beside the paper's figure 3."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import SymmetricalLogLocator
from numpy.random import RandomState
from sklearn.decomposition import PCA

from pyaclmoa.lhmm.arrays import Floats, Ints
from pyaclmoa.lhmm.counting.clustering import LHMMClustering
from pyaclmoa.lhmm.counting.space import Space, fences
from pyaclmoa.lhmm.tables.features import Prepared

MAX_POINTS = 5_000
MAX_WINDOWS = 200
MAX_PANELS = 4
PALETTE = colormaps["tab20"]([*range(0, 20, 2), *range(1, 20, 2)])


def draw(model: LHMMClustering, prepared: Prepared) -> Figure:
    """Plot a model and the table that it was fitted on."""
    figure = (along_time if model.ordered else beside_likelihoods)(model, prepared)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    if 1 < model.n_clusters_ <= len(PALETTE):
        keys = [Patch(color=PALETTE[k], label=str(k)) for k in range(model.n_clusters_)]
        figure.legend(
            handles=keys, loc="outside right center", frameon=False, ncols=len(keys) // 13 + 1
        )
    return figure


def title(model: LHMMClustering) -> str:
    noun = "segment" if model.compact else "cluster"
    return f"{model.n_clusters_} {noun}{'s' * (model.n_clusters_ != 1)}"


def along_time(model: LHMMClustering, prepared: Prepared) -> Figure:
    """A panel for each of the most telling columns of numbers, or one of the clusters alone."""
    shown = slice(None, None, -(-len(prepared.table) // MAX_POINTS))
    times, labels = prepared.times[shown], model.labels_[shown]
    numbers = prepared.features.names_of("number")
    telling = [trait.column for profile in model.profiles_ for trait in profile.traits]
    names = sorted(numbers, key=lambda name: -telling.count(name))[:MAX_PANELS]
    series = {name: prepared.table[name].to_numpy()[shown] for name in names} or {"cluster": labels}
    figure = Figure(figsize=(10, 1.6 + 1.6 * len(series)), layout="constrained")
    panels = figure.subplots(len(series), sharex=True, squeeze=False)[:, 0]
    for axes, (name, values) in zip(panels, series.items(), strict=True):
        axes.plot(times, values, color="#cccccc", linewidth=0.6, zorder=0)
        axes.scatter(times, values, dot_size(labels), PALETTE[labels % len(PALETTE)], linewidths=0)
        axes.set_ylabel(str(name), parse_math=False)
    panels[0].set_title(title(model))
    panels[-1].set_xlabel(str(prepared.features.clock or "row"), parse_math=False)
    return figure


def dot_size(shown: Ints) -> float:
    return float(np.clip(6_000 / len(shown), 3, 20))


def beside_likelihoods(model: LHMMClustering, prepared: Prepared) -> Figure:
    """The sorted log-likelihoods and their windows, and the clusters in a plane."""
    shown = RandomState(0).permutation(len(prepared.rows))[:MAX_POINTS]
    scores = model.score_samples(prepared)[shown]
    colours = PALETTE[model.labels_[shown] % len(PALETTE)]
    dots = dot_size(shown)

    figure = Figure(figsize=(10, 4), layout="constrained")
    curve, windows, clusters = figure.subplots(1, 3, width_ratios=[3, 1, 3])
    curve.scatter(scores.argsort().argsort(), scores, dots, colours, linewidths=0)
    curve.set(title="Sorted log-likelihoods", xlabel="rank of row", ylabel="log-likelihood")
    windows.sharey(curve)
    if np.ptp(scores) > MAX_WINDOWS * model.window_width:  # A few very unlikely rows.
        curve.set_yscale("symlog", linthresh=10)
        curve.yaxis.set_major_locator(SymmetricalLogLocator(base=10, linthresh=10, subs=(1, 2, 5)))
        curve.yaxis.set_major_formatter("{x:,.0f}")
    draw_windows(windows, scores, model.window_width)
    names = [*prepared.features.kinds] or [""]
    columns = [
        j for j, at in enumerate(prepared.features.sources) if names[at] not in model.unrelated_
    ]
    rows = prepared.rows[shown][:, columns or [0]]
    points = plane(rows, prepared.features.weights)
    # A wild value is drawn at the edge, or it would squeeze all the others into one dot.
    across, up = np.clip(points, *fences(points)).T
    clusters.scatter(across, up, dots, colours, linewidths=0)
    clusters.set_title(title(model))
    axis_names = [str(names[at]) for at in prepared.features.sources[columns]]
    axis_names = axis_names if len(columns) <= 2 else ["component 1", "component 2"]
    for label, name in zip((clusters.set_xlabel, clusters.set_ylabel), axis_names, strict=False):
        label(name, parse_math=False)
    return figure


def draw_windows(axes: Axes, scores: Floats, width: float) -> None:
    windows, counts = np.unique(np.floor(scores / width), return_counts=True)
    fullest = np.argsort(-counts)[:MAX_WINDOWS]
    bottoms = windows[fullest] * width
    axes.barh(bottoms, counts[fullest], width, align="edge", color="#999999", edgecolor="#666666")
    axes.set(title=f"Windows of {width:g}", xlabel="rows")
    axes.tick_params(labelleft=False)


def plane(rows: Floats, weights: Floats | None) -> Floats:
    """Two columns as they are, one spread out at random, and more by principal components."""
    rng = RandomState(0)
    if rows.shape[1] == 1:
        return np.column_stack([rows, rng.random(len(rows))])
    if rows.shape[1] == 2:
        return rows
    points = np.pad(Space(rows, rng, weights, keep_unrelated=True)(rows), [(0, 0), (0, 1)])
    components: Floats = PCA(2, random_state=rng).fit_transform(points)
    return components
