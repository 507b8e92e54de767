"""Counting clusters. `clustering` is the estimator, and `layered` and `paper` are its methods."""
