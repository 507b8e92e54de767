"""Layered hidden Markov models, and clustering with them. Nothing here needs Java.

`layers` is the paper's general model, and `counting` finds the number of clusters.
"""

from pyaclmoa.lhmm.counting.clustering import LHMMClustering
from pyaclmoa.lhmm.layers.model import Layer, LayeredHMM

__all__ = ["LHMMClustering", "Layer", "LayeredHMM"]
