"""Layered hidden Markov models, and clustering with them. Nothing here needs Java.

`layers` is the paper's general model, `counting` finds the number of clusters, and `tables`
turns a table into numbers and describes the clusters in its terms.
"""

from pyaclmoa.lhmm.counting.clustering import LHMMClustering
from pyaclmoa.lhmm.layers.model import Layer, LayeredHMM
from pyaclmoa.lhmm.tables.profiles import Profile, Trait

__all__ = ["LHMMClustering", "Layer", "LayeredHMM", "Profile", "Trait"]
