"""The SQLite file of a live project. It holds plain values only, and never a model."""

from pyaclmoa.live.store.database import Store

__all__ = ["Store"]
