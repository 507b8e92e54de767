"""The owner's choices: those that a project learns by, and those of the pages."""

import json
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from pyaclmoa.live.configuring import configure
from pyaclmoa.live.project import Project
from pyaclmoa.live.store.records import Setting
from pyaclmoa.live.vocabulary import plain
from pyaclmoa.streams.reading import MAX_CLASSES

LONGEST_NAME = 1000
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)
]
_LIMITS = ("max_labels", "expire_after")


class Body(BaseModel):
    """A mistyped field is refused, as ignoring it would look like success."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class PageSettings(NamedTuple):
    labelling_token: str = ""
    show_guess: bool = False
    instructions: str = ""
    second_opinions: float = 0


class Settings(Body):
    """What is left out stays as it is. Null lifts `max_labels` or `expire_after`.

    The learner, the strategy and the embedding model name code or files, so no call sets them.
    """

    classes: list[Name] | None = Field(default=None, max_length=MAX_CLASSES)
    budget: float | None = None
    quota: int | None = None
    find: Name | None = None
    balanced: bool | None = None
    warmup: int | None = None
    id: Name | None = None
    max_labels: int | None = None
    expire_after: int | None = None
    show_guess: bool | None = None
    instructions: str | None = Field(default=None, max_length=10_000)
    second_opinions: float | None = Field(default=None, ge=0, le=1)


def read(project: Project) -> PageSettings:
    return PageSettings(**{s.name: json.loads(s.json) for s in project.tables.select(Setting)})


def write(project: Project, **values: Any) -> None:
    project.tables.put([Setting(name, json.dumps(value)) for name, value in values.items()])


def current(project: Project) -> Settings:
    options, method, page = project.options, project.options.method, read(project)
    return Settings.model_construct(
        classes=class_names(project),
        budget=method.budget,
        quota=method.goal.quota,
        find=None if method.goal.find is None else str(method.goal.find),
        balanced=method.goal.balanced,
        warmup=method.warmup,
        id=options.id,
        max_labels=options.max_labels,
        expire_after=options.expire_after,
        show_guess=page.show_guess,
        instructions=page.instructions,
        second_opinions=page.second_opinions,
    )


def class_names(project: Project) -> list[str]:
    return [str(name) for name in project.classes.counts()]


def change(project: Project, new: Settings) -> None:
    given = new.model_dump(exclude_none=True)
    write(project, **{name: given.pop(name) for name in PageSettings._fields if name in given})
    if (classes := given.pop("classes", None)) is not None:
        _keep_only(project, classes)
    configure(project, given, classes or [])
    if (find := project.options.method.goal.find) is not None and project.classes.code_of(
        find
    ) is None:
        raise ValueError(
            f"{find!r} is the class to find, so it cannot be removed: change the goal."
        )
    lifted: dict[str, Any] = dict.fromkeys(new.model_fields_set.intersection(_LIMITS) - set(given))
    project.set_options(replace(project.options, **lifted))


def _keep_only(project: Project, names: list[str]) -> None:
    for name in names:
        if plain(name) is None:
            raise ValueError(f"{name!r} stands for a missing label: give the class another name.")
    for name, labels in project.classes.counts().items():
        if str(name) not in names:
            if labels:
                raise ValueError(
                    f"The class {name!r} has labels, so it cannot be removed: "
                    "rename it, or merge it into another."
                )
            project.classes.set_declared(
                project.tables, project.classes.add(project.tables, name), False
            )
    project.set_options(replace(project.options, only_known_classes=bool(names)))
