"""Lay the options and classes that a handle was opened with over those of its project."""

from dataclasses import replace
from typing import Any

from pyaclmoa.live import tails
from pyaclmoa.live.options import Options
from pyaclmoa.live.project import Project
from pyaclmoa.live.vocabulary import plain
from pyaclmoa.streams.reading import listing


def would_change(project: Project, given: dict[str, Any], declared: list[Any]) -> bool:
    codes = map(project.classes.code_of, declared)
    all_known = all(code is not None and project.classes.is_declared(code) for code in codes)
    return _updated(project, given, declared) != project.options or not all_known


def configure(project: Project, given: dict[str, Any], declared: list[Any]) -> None:
    before = project.options
    for name in declared:
        project.classes.declare(project.tables, name)
    if "find" in given:
        _declare_wanted(project, given["find"], before.only_known_classes or bool(declared))
    project.set_options(_updated(project, given, declared))
    if project.options.embed != before.embed:
        tails.embed_again(project)
    if project.options.method.learner != before.method.learner:
        tails.require_readable(project)


def _updated(project: Project, given: dict[str, Any], declared: list[Any]) -> Options:
    options = project.options.updated(given, project.has_started)
    if "find" in given and (meant := project.classes.meant_by(given["find"])) is not None:
        options = options.updated({"find": meant}, started=False)
    return replace(options, only_known_classes=True) if declared else options


def _declare_wanted(project: Project, label: Any, must_be_known: bool) -> None:
    """The class to find needs a code, also before it has been seen."""
    name = project.classes.meant_by(label)
    if name is None and must_be_known:
        raise ValueError(f"find is {label!r}: give one of {listing(project.classes.counts())}.")
    project.classes.declare(project.tables, plain(label) if name is None else name)
