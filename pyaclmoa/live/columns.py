"""How a live project's columns are chosen, and how they change without losing a label."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyaclmoa.live.project import Project
from pyaclmoa.live.schema import LABEL, REQUEST_ID
from pyaclmoa.live.store.records import FiledRow, KeptRow
from pyaclmoa.live.tails import embed_again, require_readable
from pyaclmoa.live.vocabulary import plain
from pyaclmoa.streams.columns.looks import VALUES_WEIGHED
from pyaclmoa.streams.columns.schema import Field, Role
from pyaclmoa.streams.reading import Reading, listing, quote, require_few_columns
from pyaclmoa.streams.recognition import recognise
from pyaclmoa.streams.untyped import Table

HOW_TO_LEARN = "add it with change_columns (`pyaclmoa columns DB --add`)"


def admit(project: Project, table: Table, reading: Reading) -> None:
    """Give a role to each column that is new, and to each that the reading names."""
    schema, asked = project.schema, _roles_asked(reading)
    fields: Sequence[Field] = schema.fields
    if not project.has_started:
        fields = _first_fields(project, table, reading)
    elif (new := [name for name in table.names if name not in schema.places]) or asked:
        fields = [*fields, *(Field(name, "ignored") for name in new)]
        fields = [_with_role(field, asked.get(field.name)) for field in fields]
        if unasked := [name for name in new if name not in asked]:
            project.notes.append(
                f"The new column {listing(unasked)} is left out: to learn from it, {HOW_TO_LEARN}."
            )
    set_fields(project, _recognised(project, table, reading, fields))


def start(project: Project, table: Table, reading: Reading, inputs: Collection[str]) -> None:
    """Give a new project its columns. The `inputs` are learnt, whatever they look like."""
    fields = _first_fields(project, table, replace(reading, nominal=reading.nominal.union(inputs)))
    set_fields(project, [replace(field, vouched_for=field.name in inputs) for field in fields])


def change(project: Project, rename: Mapping[str, str], roles: Iterable[tuple[str, Role]]) -> None:
    if not project.has_started:
        raise ValueError("The project has no columns yet: its first rows will bring them.")
    fields = {field.name: field for field in project.schema.fields}
    for old, new in rename.items():
        _require_column(old, fields)
        if new != old and new in fields and fields[new].role != "ignored":
            raise ValueError(f"There is a column {quote(new)} already: give another name.")
        # An ignored column of that name is the renamed one, seen too early. It takes the old name.
        swap = {old: new, new: old}
        fields = {swap.get(n, n): replace(f, name=swap.get(n, n)) for n, f in fields.items()}
        if fields[new].role == "key":
            project.set_options(replace(project.options, id=new))
    for name, role in roles:
        if role == "ignored":
            _require_column(name, fields)
        field = fields.get(name, Field(name))
        if field.role == "key":
            raise ValueError(f"{quote(name)} is the project's key, and can only be renamed.")
        fields[name] = replace(field, role=role, vouched_for=role == "learnt")
    set_fields(project, list(fields.values()))


def set_fields(project: Project, fields: Sequence[Field]) -> None:
    """Store the columns, and bring the kept rows and the model in line with them."""
    schema = project.schema
    before, texts = schema.fields, schema.texts
    inputs = schema.learnt, schema.dense, schema.nominal
    if tuple(fields) == before:
        return
    _check(fields)
    schema.save(project.tables, fields)
    for place, (old, new) in enumerate(zip(before, fields, strict=False)):
        if old.kind not in (None, new.kind):
            _convert(project, place, old, new)
    if (schema.learnt, schema.dense, schema.nominal) != inputs:
        project.restart_surroundings()
        require_readable(project)
    if schema.texts != texts and project.options.embed:
        embed_again(project)


def _recognised(
    project: Project, table: Table, reading: Reading, fields: Sequence[Field]
) -> Sequence[Field]:
    """The fields with text and ids told apart. Categories stay in doubt while rows are few."""
    progress, schema = project.progress, project.schema
    rows = progress.rows_seen + progress.free_rows
    rows += progress.filed_rows - progress.filed_rows_observed
    earlier = {
        field.name: (schema.vocabularies[place].values, rows)
        for place, field in enumerate(fields if rows < VALUES_WEIGHED else ())
        if field.kind == "nominal" and not field.vouched_for
    }
    if not (earlier or reading.text or reading.nominal) and all(
        f.kind or f.role != "learnt" for f in fields
    ):
        return fields
    inputs = [field for field in fields if field.role == "learnt" and field.name in table.names]
    seen = {}
    for old, new in zip(inputs, recognise(table, reading, inputs, earlier), strict=True):
        new = (
            replace(new, role="learnt", kind=old.kind)
            if new.role == "shown" and old.vouched_for
            else new
        )
        seen[old.name] = replace(new, vouched_for=True) if old.name in reading.nominal else new
        if new.role == "shown":
            project.notes.append(
                f"The column {quote(old.name)} holds ids or links, so it is shown and not learnt: "
                f"if it is an input, {HOW_TO_LEARN}."
            )
        elif new.kind != old.kind and old.name not in reading.text:
            project.notes.append(f"The column {quote(old.name)} is learnt as text.")
    return [seen.get(field.name, field) for field in fields]


def _first_fields(project: Project, table: Table, reading: Reading) -> list[Field]:
    reading.require_known(table.names)
    roles = _roles_asked(reading)
    for name in table.names:
        is_class = name == table.class_name or name.strip().lower() == "class"
        if is_class and name not in (*roles, *reading.nominal, *reading.text, project.options.id):
            roles[name] = "shown"
            project.notes.append(
                f"The column {quote(name)} seems to hold the answers, so it is shown and not "
                f"learnt: if it is an input, {HOW_TO_LEARN}."
            )
    if (key := project.options.id) is not None:
        roles[key] = "key"
    if reading.target is not None:  # As when another project's `labels` are given to `learn`.
        roles.setdefault(REQUEST_ID, "ignored")
    return [Field(name, roles.get(name, "learnt")) for name in table.names]


def _roles_asked(reading: Reading) -> dict[str, Role]:
    target = [] if reading.target is None else [reading.target]
    roles: dict[str, Role] = dict.fromkeys(reading.show, "shown")
    return roles | dict.fromkeys([*reading.ignore, *target], "ignored")


def _with_role(field: Field, role: Role | None) -> Field:
    return field if role is None or field.role == "key" else replace(field, role=role)


def _check(fields: Sequence[Field]) -> None:
    require_few_columns(len(fields))
    for field in fields:
        if field.role != "ignored" and field.name.strip().lower() in (REQUEST_ID, LABEL):
            raise ValueError(
                f"The rows have a column {field.name!r}, a name that requests need: "
                "rename it, or leave it out with ignore= (--ignore)."
            )
    if all(field.role != "learnt" for field in fields):
        roles = ", ".join(f"{quote(field.name)} ({field.role})" for field in fields[:10])
        raise ValueError(f"That leaves no column to learn from, only {roles}: give one.")


def _require_column(name: str, fields: Mapping[str, Field]) -> None:
    if name not in fields:
        raise ValueError(f"{quote(name)} is not a column: choose from {listing(fields)}.")


def _convert(project: Project, place: int, old: Field, new: Field) -> None:
    """Rewrite a column of the kept rows: to categories or text, or placeholders to nothing."""
    categories: list[Any] = []

    def converted[Stored: (KeptRow, FiledRow)](row: Stored) -> Stored:
        features, shown = json.loads(row.features_json), json.loads(row.shown_json or "{}")
        if place >= len(features):
            return row
        if new.kind in ("numeric", "date"):
            shown |= {} if features[place] is None else {str(place): features[place]}
            features[place] = None
        else:
            features[place] = plain(shown.pop(str(place), _as_category(features[place], old)))
            categories.append(features[place] if isinstance(row, KeptRow) else None)
        shown_json = json.dumps(shown) if shown else None
        return row._replace(features_json=json.dumps(features), shown_json=shown_json)

    project.tables.put([converted(row) for row in project.tables.select(KeptRow, "ORDER BY id")])
    project.tables.put([converted(row) for row in project.tables.select(FiledRow)])
    if new.kind == "nominal":
        project.schema.remember(project.tables, place, categories, taught=True)


def _as_category(value: Any, old: Field) -> Any:
    if old.kind == "date" and value is not None:
        return str(np.datetime_as_string(np.datetime64(int(value), "ms"), "auto"))
    return value
