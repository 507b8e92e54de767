"""Columns as the plugin sees them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyaclmoa.bridge.buffers import SharedBuffer
from pyaclmoa.bridge.jvm import java_class
from pyaclmoa.streams import Block, Column

Sizes = Sequence[int | None]


def sizes_of(columns: Sequence[Column]) -> Sizes:
    """Each column's number of categories, or None if it is numeric."""
    return [len(column.categories) if column.kind == "nominal" else None for column in columns]


def java_header(sizes: Sizes, has_tails: bool = False) -> Any:
    """The Java reader of blocks with such columns, the class last."""
    header = java_class("pyaclmoa.bridge.BlockHeader")
    numeric = int(header.NUMERIC)
    return header([numeric if size is None else size for size in sizes], has_tails)


def count_clusters(sizes: Sizes, rows: Block, seed: int) -> int:
    """The layered HMM's count of the clusters in the rows, scaled as ACLStream scales a batch."""
    from pyaclmoa.lhmm import LHMMClustering

    buffer = SharedBuffer()
    axes = java_header(sizes).coordinates(buffer.holding(rows)) if len(rows) else []
    if not len(axes):  # The rows are all alike.
        return 1
    return int(LHMMClustering(random_state=seed).fit(np.array(axes).T).n_clusters_)
