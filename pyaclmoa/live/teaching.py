"""Answers come back. Each is appended to the history, and the rows' labels follow from them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pyaclmoa.live.leaks import stop_learning_leaks
from pyaclmoa.live.merging import merge_predictions
from pyaclmoa.live.project import Project, now
from pyaclmoa.live.reports import Taught
from pyaclmoa.live.schema import features_by_place
from pyaclmoa.live.store.records import (
    ANSWERED,
    RESPELT,
    REVIEWED,
    WITHDRAWN,
    Answer,
    Label,
    Pending,
)
from pyaclmoa.streams.columns.classes import folded
from pyaclmoa.streams.reading import listing, quote

Opinions = dict[str | None, int | None]


def teach(
    project: Project, answers: Sequence[tuple[int, Any]], by: str | None, add_classes: bool
) -> Taught:
    """Record labels, by row id, of rows that are known to be answerable."""
    tables, classes = project.tables, project.classes
    ids = list(dict.fromkeys(id for id, _ in answers))
    current = _labels(project, ids)
    opinions = standing_answers(tables.among(Answer, "row", list(current)))
    retaught = Counter(label.class_code for id, label in current.items() if by in opinions[id])
    known, before = set(classes.in_use()), project.progress.labels
    strict = project.options.only_known_classes and not add_classes
    meant = classes.resolve(tables, (label for _, label in answers), retaught, strict)

    codes: dict[int, int] = {}
    for id, label in answers:
        if codes.setdefault(id, meant[str(label)]) != meant[str(label)]:
            raise ValueError(f"{describe(project, id)} is given two different labels: keep one.")
    corrected = [id for id in current if current[id].class_code != codes[id]]
    repeats = {id for id in current if opinions[id].get(by) == codes[id]}.difference(corrected)
    news = {id: code for id, code in codes.items() if id not in repeats}
    _record(project, ANSWERED, news, current, by)
    for old, new in {(current[id].class_code, codes[id]) for id in corrected}:
        if old not in classes.in_use() and folded(classes.names[old]) == folded(classes.names[new]):
            merge_predictions(project, old, new)
    new_classes = [code for code in dict.fromkeys(codes.values()) if code not in known]
    for code in new_classes if project.options.only_known_classes else ():
        classes.set_declared(tables, code, True)
    stop_learning_leaks(project, before)

    disputed = [id for id in news if id in current and differ(opinions[id] | {by: codes[id]})]
    return Taught(
        new=len(codes) - len(current),
        corrected=len(corrected),
        unchanged=len(current) - len(corrected),
        new_classes=[classes.names[code] for code in new_classes],
        disagreements=[row.id if row.id >= 0 else row.key for row in project.rows(disputed)],
    )


def withdraw(project: Project, ids: list[int], by: str | None) -> int:
    """Take labels back. A request is pending again, as it has been paid for."""
    current = _labels(project, ids)
    _record(project, WITHDRAWN, {id: None for id in ids if id in current}, current, by)
    project.tables.put([Pending(id, project.progress.rows_seen) for id in current if id >= 0])
    return len(current)


def take_back(project: Project, id: int, by: str | None) -> None:
    """Withdraw one labeller's answer. Any that others gave for the row stand."""
    opinions = standing_answers(project.tables.among(Answer, "row", [id])).get(id, {})
    if by in opinions:
        withdraw(project, [id], by)
        for other, code in opinions.items():
            if other != by:
                _record(project, ANSWERED, {id: code}, _labels(project, [id]), other)


def review(project: Project, id: int, label: Any, by: str | None) -> None:
    """Confirm or correct a label, which settles any disagreement on it."""
    if not (current := _labels(project, [id])):
        raise ValueError(f"Row {id} has no label to review: it may have been withdrawn.")
    codes = project.classes.resolve(project.tables, [label], {}, project.options.only_known_classes)
    _record(project, REVIEWED, {id: codes[str(label)]}, current, by)


def respell(project: Project, old: Any, new: Any, by: str | None) -> int:
    """Give all of a class's labels to another name, which may be another class."""
    tables, classes = project.tables, project.classes
    if (code := classes.code_of(old)) is None:
        raise ValueError(f"There is no class {old!r}: choose from {listing(classes.counts())}.")
    if (new_code := classes.add(tables, new)) == code:
        return 0
    current = {label.row: label for label in tables.select(Label, "WHERE class_code = ?", code)}
    _record(project, RESPELT, dict.fromkeys(current, new_code), current, by)
    merge_predictions(project, code, new_code)
    classes.set_declared(
        tables, new_code, classes.is_declared(code) or classes.is_declared(new_code)
    )
    classes.set_declared(tables, code, False)
    if str(project.options.method.goal.find) == str(old):
        project.set_options(project.options.updated({"find": new}, started=True))
    return len(current)


def answerable(project: Project, ids: list[int]) -> set[int]:
    """Those of the rows that can take an answer: pending, labelled, or given to `learn`."""
    found = {id for id in ids if id < 0}
    found |= {pending.row for pending in project.tables.among(Pending, "row", ids)}
    others = [id for id in ids if id not in found]
    return found | {label.row for label in project.tables.among(Label, "row", others)}


def standing_answers(answers: Iterable[Answer]) -> dict[int, Opinions]:
    """Each labeller's latest answer for each row, the latest last. Other actions wipe the slate."""
    opinions: dict[int, Opinions] = {}
    for answer in sorted(answers):
        if answer.action != ANSWERED:
            opinions[answer.row] = {}
        if answer.action != WITHDRAWN:
            opinions.setdefault(answer.row, {}).pop(answer.labeller, None)
            opinions[answer.row][answer.labeller] = answer.class_code
    return opinions


def disputed_answers(project: Project) -> list[Answer]:
    """Every answer for the rows on which labellers now differ."""
    several = "SELECT row FROM answers GROUP BY row HAVING count(DISTINCT class_code) > 1"
    answers = project.tables.select(Answer, f"WHERE row IN ({several}) ORDER BY row, position")
    opinions = standing_answers(answers)
    return [answer for answer in answers if differ(opinions[answer.row])]


def describe(project: Project, id: int) -> str:
    return f"Request {id}" if id >= 0 else f"The key {quote(project.rows([id])[0].key)}"


def differ(opinions: Opinions) -> bool:
    return len(set(opinions.values())) > 1


def _labels(project: Project, ids: list[int]) -> dict[int, Label]:
    return {label.row: label for label in project.tables.among(Label, "row", ids)}


def _record(
    project: Project,
    action: str,
    codes: Mapping[int, int | None],
    current: Mapping[int, Label],
    by: str | None,
) -> None:
    """Append one round of answers, and bring the labels in line. None takes a label away."""
    if not codes:
        return
    tables, progress, time = project.tables, project.progress, now()
    round, changes = progress.rounds + 1, Counter[int]()
    answers, new, changed, removed = [], [], [], []
    for position, (id, code) in enumerate(codes.items(), progress.answers + 1):
        answers.append(Answer(position, id, action, code, round, by, time))
        if label := current.get(id):
            changes[label.class_code] -= 1
        if code is None:
            removed.append(id)
            continue
        changes[code] += 1
        if label is None:
            new.append(Label(position, id, code, round))
        elif label.class_code != code:
            changed.append(label._replace(class_code=code))
    tables.put(answers)
    tables.put([*new, *changed])
    tables.delete(Label, "row", removed)
    tables.delete(Pending, "row", [label.row for label in new])
    project.classes.count(tables, changes)
    labels = progress.labels + len(new) - len(removed)
    project.update(answers=progress.answers + len(answers), rounds=round, labels=labels)
    if action == RESPELT:
        project.relearn()
    elif changed or removed:
        project.update(corrections=progress.corrections + 1)
    if crowded := project.schema.crowded():
        features = features_by_place(project.rows([label.row for label in new]))
        for place in (place for place in crowded if place < len(features)):
            project.schema.remember(tables, place, features[place], taught=True)
