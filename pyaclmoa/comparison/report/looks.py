"""How every figure of a comparison looks: colour is the strategy, and line style the learner."""

import io
from itertools import cycle
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from pyaclmoa.comparison.statistics import METHOD

# Okabe and Ito's palette, which colour-blind readers can tell apart, and then some of Tol's.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#777777", "#000000"),
    *("#882255", "#999933", "#332288", "#44AA99", "#AA4499", "#DDCC77"),
)
DASHES = ((), (4, 2), (1, 1.6), (6, 1.6, 1, 1.6), (4, 1.6, 1, 1.6, 1, 1.6), (9, 3))
STYLE: Any = {
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "text.parse_math": False,  # A dollar sign in a name is no formula.
}


class Look(NamedTuple):
    colour: str
    dashes: tuple[float, ...]

    @property
    def style(self) -> dict[str, Any]:
        return {"color": self.colour, "dashes": self.dashes}


class ShownFigure(Figure):
    """A figure that a notebook shows even though pyplot was never started."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def looks_of(table: pd.DataFrame) -> dict[str, Look]:
    """Each method's look, by its name."""
    colours = dict(zip(table["strategy"].unique(), cycle(COLOURS)))
    dashes = dict(zip(table["learner"].unique(), cycle(DASHES)))
    return {
        f"{strategy} + {learner}": Look(colours[strategy], dashes[learner])
        for strategy, learner in table[METHOD].drop_duplicates().to_numpy()
    }
