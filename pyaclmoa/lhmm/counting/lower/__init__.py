"""The lower layer: a bank of chains, and the search for its size."""
