"""The paper's general model (section 3): banks of HMMs in layers."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted

from pyaclmoa.lhmm.arrays import Floats, Ints, normalise
from pyaclmoa.lhmm.layers.forward import forward_scores
from pyaclmoa.lhmm.layers.hmms import SignalHMM, SymbolHMM, train

Labels = NDArray[Any]


@dataclass(frozen=True)
class Layer:
    """One level of a `LayeredHMM`: an HMM of `n_states` for each class.

    It classifies each `window` of its inputs, and passes up the "winner" or the whole
    "distribution" as one input of the layer above.

    >>> Layer(5, passes="winner")
    Layer(window=5, n_states=2, passes='winner')
    """

    window: int
    n_states: int = 2
    passes: Literal["distribution", "winner"] = "distribution"

    def __post_init__(self) -> None:
        for name in ("window", "n_states"):
            value = getattr(self, name)
            if not isinstance(value, Integral) or int(value) < 1:
                raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")
        if self.passes not in ("distribution", "winner"):
            raise ValueError(f"passes must be 'distribution' or 'winner', not {self.passes!r}.")


@dataclass(frozen=True)
class TrainedLayer:
    """A layer's classes, and the hmmlearn model of each."""

    layer: Layer
    classes: Labels
    hmms: list[Any]

    def probabilities(self, inputs: Floats) -> Floats:
        """Windows by classes, every class being as likely beforehand."""
        return normalise(np.array([self.window_scores(hmm, inputs) for hmm in self.hmms]))[0].T

    def outputs(self, inputs: Floats) -> Floats:
        probabilities = self.probabilities(inputs)
        if self.layer.passes == "winner":
            probabilities = np.eye(len(self.classes))[probabilities.argmax(axis=1)]
        return probabilities

    def window_scores(self, hmm: Any, inputs: Floats) -> Floats:
        # Padding the last window with likelihoods of 1 leaves its score as it is.
        window = self.layer.window
        padded = np.pad(hmm.log_emissions(inputs), [(0, -len(inputs) % window), (0, 0)])
        windows = padded.reshape(-1, window, hmm.n_components).transpose(1, 2, 0)
        return forward_scores(hmm.startprob_, hmm.transmat_, windows)


class LayeredHMM(BaseEstimator):  # type: ignore[misc]
    """Classifies a signal at several time scales, each layer reading the one below.

    After Oliver, Garg and Horvitz, as Murthy et al. describe it. Each layer is trained on its own,
    from labels at its own level. The lowest has Gaussian emissions and reads the signal.

    Parameters
    ----------
    layers : sequence of Layer, the lowest first
    random_state : int, optional

    Attributes
    ----------
    layers_ : list of TrainedLayer, each with its `classes` and `hmms`

    Examples
    --------
    >>> state = np.repeat(["rest", "walk"] * 2, 20)
    >>> signal = np.random.default_rng(0).normal(5 * (state == "walk"))[:, None]
    >>> LayeredHMM([Layer(window=10)], random_state=0).fit(signal, [state]).predict(signal)[::20]
    array(['rest', 'walk', 'rest', 'walk'], dtype='<U4')
    """

    def __init__(self, layers: Sequence[Layer], *, random_state: int | None = None) -> None:
        self.layers = layers
        self.random_state = random_state

    def fit(
        self, X: ArrayLike, labels: Sequence[ArrayLike], lengths: Sequence[int] | None = None
    ) -> Self:
        """Train the layers in turn. `labels` holds, for each layer, the class of every row.

        As in hmmlearn, `X` may be several sequences end to end, of the given `lengths`.
        """
        if not self.layers or not all(isinstance(layer, Layer) for layer in self.layers):
            raise ValueError(f"layers must be one Layer or more, not {self.layers!r}.")
        if len(labels) != len(self.layers):
            raise ValueError(
                f"labels has {len(labels)} items for {len(self.layers)} layers. "
                "Give a list with one array of labels for each layer, the lowest first."
            )
        trained: list[TrainedLayer] = []
        for y in labels:
            trained.append(self._train(trained, X, y, lengths))
        self.layers_ = trained
        return self

    def refit_layer(
        self, layer: int, X: ArrayLike, y: ArrayLike, lengths: Sequence[int] | None = None
    ) -> Self:
        """Train one layer anew and leave the rest: the lowest, say, when the sensors change."""
        *below, old = self._up_to(layer)
        new = self._train(below, X, y, lengths)
        if old is not self.layers_[-1] and not np.array_equal(new.classes, old.classes):
            raise ValueError(
                f"y has the classes {new.classes.tolist()}, but the layer above reads "
                f"{old.classes.tolist()}. Give rows of just those classes, or fit all layers."
            )
        self.layers_[layer] = new
        return self

    def predict_proba(
        self, X: ArrayLike, lengths: Sequence[int] | None = None, layer: int = -1
    ) -> Floats:
        """For each row, the probabilities of its window's classes at `layer`."""
        *below, top = self._up_to(layer)
        span = top.layer.window * rows_per_input(below)
        signal = check_signal(X, self.layers_)
        return np.concatenate(
            [
                top.probabilities(pass_up(below, signal[rows]))[np.arange(len(rows)) // span]
                for rows in sequences(len(signal), lengths)
            ]
        )

    def predict(
        self, X: ArrayLike, lengths: Sequence[int] | None = None, layer: int = -1
    ) -> Labels:
        """For each row, the likeliest class of its window at `layer`."""
        likeliest = self.predict_proba(X, lengths, layer).argmax(axis=1)
        labels: Labels = self.layers_[layer].classes[likeliest]
        return labels

    def _up_to(self, layer: int) -> list[TrainedLayer]:
        check_is_fitted(self)
        if layer not in range(-len(self.layers_), len(self.layers_)):
            raise ValueError(f"layer must be from 0 to {len(self.layers_) - 1}, not {layer!r}.")
        return self.layers_[: layer % len(self.layers_) + 1]

    def _train(
        self, below: list[TrainedLayer], X: ArrayLike, y: ArrayLike, lengths: Sequence[int] | None
    ) -> TrainedLayer:
        layer, signal = self.layers[len(below)], check_signal(X, below)
        classes, codes = np.unique(column_or_1d(y), return_inverse=True)
        check_consistent_length(signal, codes)
        span = rows_per_input(below)
        examples: list[list[Floats]] = [[] for _ in classes]
        for rows in sequences(len(signal), lengths):
            inputs = pass_up(below, signal[rows])
            middles = np.minimum(np.arange(len(inputs)) * span + span // 2, len(rows) - 1)
            input_codes = codes[rows[middles]]
            for run in np.split(np.arange(len(inputs)), np.flatnonzero(np.diff(input_codes)) + 1):
                examples[input_codes[run[0]]].append(inputs[run])
        scaler = StandardScaler().fit(signal)
        hmms, centre, spread = [], scaler.mean_, scaler.scale_
        for name, runs in zip(classes.tolist(), examples, strict=True):
            if (count := sum(map(len, runs))) < 2 * layer.n_states:
                raise ValueError(
                    f"Class {name!r} has {count} inputs at layer {len(below)}, too few for "
                    f"n_states={layer.n_states}. Give more of it, or use fewer states."
                )
            hmm = (SymbolHMM if below else SignalHMM)(
                layer.n_states, random_state=self.random_state
            )
            called = f"class {name!r} at layer {len(below)}"
            if below:
                train(hmm, runs, called)
            else:  # hmmlearn's floor and prior on a variance assume a signal of about size 1.
                train(hmm, [(run - centre) / spread for run in runs], called).in_units(
                    centre, spread
                )
            hmm.startprob_ = hmm.get_stationary_distribution()  # A window may open anywhere.
            hmms.append(hmm)
        return TrainedLayer(layer, classes, hmms)


def pass_up(layers: list[TrainedLayer], inputs: Floats) -> Floats:
    for layer in layers:
        inputs = layer.outputs(inputs)
    return inputs


def rows_per_input(below: list[TrainedLayer]) -> int:
    return int(np.prod([each.layer.window for each in below]))


def check_signal(X: ArrayLike, readers: list[TrainedLayer]) -> Floats:
    signal: Floats = check_array(X, dtype=np.float64, input_name="X")
    if readers and signal.shape[1] != (width := readers[0].hmms[0].n_features):
        raise ValueError(
            f"X has {signal.shape[1]} columns, but the lowest layer reads {width}. "
            "For new sensors, call refit_layer(0, X, y)."
        )
    return signal


def sequences(n_rows: int, lengths: Sequence[int] | None) -> list[Ints]:
    """The row numbers of each sequence."""
    lengths = [n_rows] if lengths is None else lengths
    if sum(lengths) != n_rows or min(lengths) < 1:
        raise ValueError(
            f"lengths must be positive and add up to the {n_rows} rows of X, not to {sum(lengths)}."
        )
    return np.split(np.arange(n_rows), np.cumsum(lengths)[:-1])
