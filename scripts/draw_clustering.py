"""Draw the pictures of docs/clustering.md.

python scripts/draw_clustering.py
"""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from sklearn.datasets import make_moons

from pyaclmoa.lhmm import LHMMClustering
from pyaclmoa.lhmm.counting.lower.search import Search
from pyaclmoa.lhmm.tables.features import Features, prepare
from pyaclmoa.lhmm.tables.figure import PALETTE, draw

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"


def outline(mean, covariance, **style):
    variances, directions = np.linalg.eigh(covariance)
    angle = np.degrees(np.arctan2(*directions[::-1, 0]))
    return Ellipse(mean, *4 * np.sqrt(variances), angle=angle, fill=False, **style)


def terms():
    X, _ = make_moons(500, noise=0.08, random_state=0)
    bank = Search(X).restarts(X, 30, 1, np.random.RandomState(0))[0][0].bank
    labels = LHMMClustering(random_state=0).fit_predict(X)
    figure = Figure(figsize=(10, 2.7), layout="constrained")
    chain, banked, hills = panels = figure.subplots(1, 3)
    for axes, title in zip(panels, ["A chain", "A bank", "Two hills"], strict=True):
        axes.scatter(*X.T, 4, PALETTE[labels] if axes is hills else "#aaaaaa", linewidths=0)
        axes.set(title=title, aspect="equal", xlim=(-1.4, 2.4), ylim=(-0.9, 1.4))
        axes.set_axis_off()
    highest = bank.means[:, 1].argmax()
    chain.add_patch(outline(bank.means[highest], bank.covariances[highest], linewidth=1.5))
    for mean, covariance in zip(bank.means, bank.covariances, strict=True):
        banked.add_patch(outline(mean, covariance))
    grid = np.mgrid[-1.4:2.4:200j, -0.9:1.4:200j]
    heights = np.exp(bank.log_density(grid.reshape(2, -1).T)).reshape(200, 200)
    hills.contour(*grid, heights, [0.04, 0.3], colors="black", linewidths=0.6)
    pointer = {"arrowstyle": "->"}
    hills.annotate("valley", (0.45, 0.25), (1.5, 1.1), arrowprops=pointer)
    return figure


def plotted(table, **options):
    prepared = prepare(table, Features(table, options.get("ordered", False), embed=False))
    return draw(LHMMClustering(random_state=1, **options).fit(prepared), prepared)


def shop():
    rng, season = np.random.default_rng(0), np.repeat([0, 1, 0, 2], [120, 80, 100, 65])
    return pd.DataFrame(
        {
            "day": pd.date_range("2024-01-01", periods=len(season)),
            "orders": rng.poisson(np.array([100, 140, 60])[season]),
            "returns": rng.poisson(np.array([5, 5, 12])[season]),
        }
    )


if __name__ == "__main__":
    customers = pd.read_csv(ROOT / "tests" / "lhmm" / "faults" / "segments.csv")
    terms().savefig(IMAGES / "terms.png")
    plotted(customers, compact=True).savefig(IMAGES / "clusters.png")
    plotted(shop(), ordered=True).savefig(IMAGES / "series.png")
