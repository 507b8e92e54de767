"""How each column is understood. Reading a table finds this out, and a live project stores it."""

from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["numeric", "nominal", "date", "text", "sparse"]
Role = Literal["learnt", "shown", "key", "ignored"]


@dataclass(frozen=True)
class Field:
    """One column of a schema.

    Attributes:
        kind: None until the column has held a value.
        spelling: Its decimal mark, or whether its dates put the day first, once that is known.
        missing: Words of its own that stand for no value.
        placeholders: All that a column of categories has held, while it may yet turn out to hold
            numbers or dates. They then join `missing`.
        vouched_for: The user has said that it is an input, however much it looks like the answer.
    """

    name: str
    role: Role = "learnt"
    kind: Kind | None = None
    spelling: str | bool | None = None
    missing: tuple[str, ...] = ()
    placeholders: tuple[str, ...] = ()
    vouched_for: bool = False

    @property
    def is_settled(self) -> bool:
        return self.kind is not None and not self.placeholders

    def lacking(self, words: frozenset[str]) -> Field:
        """This field, with more words that stand for no value."""
        new = sorted(words.difference(self.missing))
        return replace(self, missing=(*self.missing, *new)) if new else self

    def of_kind(self, kind: Kind | None) -> Field:
        if kind == self.kind:
            return self
        # When measures become categories, the words that were among them are categories too.
        missing = (
            () if kind in ("nominal", "text") and self.kind else (*self.missing, *self.placeholders)
        )
        return replace(self, kind=kind, spelling=None, missing=missing, placeholders=())
