"""The upper layer: from a bank's chains to rival proposals of clusters."""
