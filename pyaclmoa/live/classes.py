"""A live project's classes, and which of them a person meant by a label."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from pyaclmoa.live.store.records import StoredClass
from pyaclmoa.live.store.tables import Tables
from pyaclmoa.live.vocabulary import shortest_number
from pyaclmoa.streams.columns.classes import as_number, folded
from pyaclmoa.streams.reading import MAX_CLASSES, listing


class Classes:
    """A class keeps its code for ever, but is in use only while it is declared or has labels."""

    def __init__(self, tables: Tables) -> None:
        self._records = tables.select(StoredClass, "ORDER BY code")
        self.names: list[Any] = [json.loads(record.json) for record in self._records]
        self._codes = {str(name): code for code, name in enumerate(self.names)}

    def in_use(self) -> list[int]:
        return [record.code for record in self._records if record.declared or record.labels]

    def counts(self) -> dict[Any, int]:
        return {self.names[code]: self._records[code].labels for code in self.in_use()}

    def code_of(self, name: Any) -> int | None:
        """The code of the class in use that is spelt just so."""
        code = self._codes.get(str(name))
        return code if code in self.in_use() else None

    def is_declared(self, code: int) -> bool:
        return bool(self._records[code].declared)

    def set_declared(self, tables: Tables, code: int, declared: bool) -> None:
        if self.is_declared(code) != declared:
            self._save(tables, self._records[code]._replace(declared=int(declared)))

    def declare(self, tables: Tables, name: Any) -> None:
        self.set_declared(tables, self.add(tables, name), True)

    def meant_by(self, label: Any) -> Any:
        """The class in use that a label stands for, or None."""
        code = self.code_of(label)
        return _Spellings(self.counts()).meant_by(label) if code is None else self.names[code]

    def count(self, tables: Tables, changes: Counter[int]) -> None:
        for code, change in changes.items():
            if change:
                record = self._records[code]
                self._save(tables, record._replace(labels=record.labels + change))

    def add(self, tables: Tables, name: Any) -> int:
        """The code of a class that is spelt just so, which may be new."""
        if str(name) not in self._codes:
            if len(self.names) == MAX_CLASSES:
                raise ValueError(
                    f"The label {name!r} passes the limit of {MAX_CLASSES:,} classes: "
                    "give classes, not ids or measurements."
                )
            code = self._codes[str(name)] = len(self.names)
            self.names.append(name)
            self._records.append(StoredClass(code, json.dumps(name), 0, 0))
            self._save(tables, self._records[code])
        return self._codes[str(name)]

    def resolve(
        self, tables: Tables, labels: Iterable[Any], retaught: Mapping[int, int], strict: bool
    ) -> dict[str, int]:
        """The class that each label means, by the label's text. New classes are added.

        `retaught` counts, by class, the labels that their own labeller now gives again. A class
        that is retaught whole in another letter case takes that spelling.
        """
        distinct = {str(label): label for label in labels}
        in_use = set(self.in_use())
        codes = {text: self._codes[text] for text in distinct if self._codes.get(text) in in_use}
        if len(codes) == len(distinct):
            return codes
        in_use -= {code for code in retaught if self._is_given_up(code, retaught[code], distinct)}
        known = _Spellings(self.names[code] for code in sorted(in_use))
        for text, label in distinct.items():
            if text not in codes:
                meant = known.meant_by(label)
                if meant is None and strict:
                    raise ValueError(
                        f"The label {label!r} is none of the declared classes "
                        f"({listing(self.counts())}), so nothing was taught: correct it, "
                        "or add it with add_classes=True (--add-classes)."
                    )
                if meant is None:
                    known.add(meant := label)
                codes[text] = self.add(tables, meant)
        return codes

    def _is_given_up(self, code: int, retaught: int, labels: Mapping[str, Any]) -> bool:
        name, record = self.names[code], self._records[code]
        is_word = isinstance(name, str) and shortest_number(name) is None
        return is_word and name not in labels and not record.declared and retaught == record.labels

    def _save(self, tables: Tables, record: StoredClass) -> None:
        tables.put([record])
        self._records[record.code] = record


class _Spellings:
    """Class names, found by what slips in typing or a spreadsheet leave of them."""

    def __init__(self, names: Iterable[Any]) -> None:
        self._by_text: dict[str, list[Any]] = {}
        self._by_value: dict[float, list[Any]] = {}
        for name in names:
            self.add(name)

    def add(self, name: Any) -> None:
        self._by_text.setdefault(folded(name), []).append(name)
        self._by_value.setdefault(_value(name), []).append(name)

    def meant_by(self, label: Any) -> Any:
        """The class that a label stands for, or None if it is new."""
        alike = self._by_text.get(folded(label), [])
        value = _value(label)
        equal = self._by_value.get(value, []) if value == value else []
        # The text 007 may be a class of its own beside 7, but True is 1 wherever it is typed.
        sure = [n for n in equal if not isinstance(n, str) or _is_truth(n) or _is_truth(label)]
        if len(meant := alike or sure) == 1:
            return meant[0]
        if alike or equal:
            raise ValueError(
                f"The label {label!r} may mean the class {(alike or equal)[0]!r}: spell it the "
                "same, or declare it as a class of its own with classes= (--classes)."
            )
        return None


def _is_truth(label: Any) -> bool:
    return folded(label) in ("true", "false")


def _value(label: Any) -> float:
    return float(folded(label) == "true") if _is_truth(label) else as_number(label)
