"""The options that several commands share. Those of `read` reach a command as `**reading`."""

import importlib.util
import re
import sys
from collections.abc import Callable
from functools import reduce
from operator import attrgetter
from pathlib import Path
from typing import Any

from click import argument, option

from pyaclmoa.text import DEFAULT_MODEL

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

STRATEGIES = (
    "paced, aclstream, batch-random, mvc, full, random, rand-unc, var-unc, fixed-unc, "
    "sel-sampling, split, pals, dbal, cogdqs, a MOA active learner, or MODULE:FUNCTION."
)
LEARNERS = (
    "rolling, ddm-nb, ddm-ht, arf, a MOA classifier such as 'lazy.kNN -k 5', or MODULE:FACTORY."
)


def _together(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, outer: outer(inner), reversed(options), command)


def take_reading(settings: dict[str, Any]) -> Any:
    """Move the options of `read` out of a command's settings."""
    from pyaclmoa.streams import ReadOptions

    return {name: settings.pop(name) for name in ReadOptions.__annotations__ if name in settings}


def method_named(text: str | None) -> Any:
    """The Python object of MODULE:NAME, looked for in this folder first. Other text is kept."""
    if not text or not (named := re.fullmatch(r"([\w.]+?)(?:\.py)?:([\w.]+)", text.strip())):
        return text
    from pyaclmoa.methods.guests.blame import blaming

    sys.path.insert(0, str(Path.cwd()))
    if not importlib.util.find_spec(named[1].partition(".")[0]):
        raise ValueError(f"There is no module {named[1]!r} in this folder, nor installed.")
    module = blaming(f"import {named[1]}", importlib.import_module)(named[1])
    try:
        return attrgetter(named[2])(module)
    except AttributeError:
        raise ValueError(f"The module {named[1]!r} has no {named[2]!r}.") from None


def _method(context: object, parameter: object, text: str | None) -> Any:
    return method_named(text)


def _cluster_count(context: object, parameter: object, text: str | None) -> int | str | None:
    return text and (int(text) if text.isdecimal() else text.lower())


strategy = option("--strategy", metavar="S", callback=_method, help=STRATEGIES)
learner = option("--learner", metavar="L", callback=_method, help=LEARNERS)
store = argument("db", type=Path)
labeller = option("--by", metavar="NAME", help="The labeller, for the history.")
embed = option(
    "--embed",
    is_flag=False,
    flag_value=DEFAULT_MODEL,
    metavar="[MODEL]",
    help="Add sentence embeddings of the text, from MiniLM or from this model or folder.",
)
goal = _together(
    option("--find", metavar="CLASS", help="Spend the labels on finding this class."),
    option("--balanced/--no-balanced", default=None, help="Aim at balanced accuracy."),
    option(
        "--quota", type=int, metavar="N", help="The best N rows of a round, in place of the budget."
    ),
)
as_json = option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
warmup = option(
    "--warmup",
    type=int,
    metavar="N",
    help="The first N rows are all labelled (500, or a fifth of a short stream).",
)
LABEL_DELAY = "Rows from a request to its label."
ROUND_SIZE = "Labels come back once every N rows."
LABEL_NOISE = "The chance that a label is wrong."
batches = _together(
    option("--batch-size", type=int, metavar="N", help="Rows in a batch (100). Implies aclstream."),
    option(
        "--clusters",
        callback=_cluster_count,
        metavar="K|auto",
        help="Clusters in a batch (5). Implies aclstream.",
    ),
)
target = option("--target", metavar="COL", help="The class column, if not the last.")
limit = option("--limit", type=int, metavar="N", help="Read at most N rows.")
columns = _together(
    option("--ignore", multiple=True, metavar="COL", help="A column to leave out. Repeatable."),
    option(
        "--show", multiple=True, metavar="COL", help="A column to show and not learn. Repeatable."
    ),
    option("--text", multiple=True, metavar="COL", help="A column of text. Repeatable."),
    option("--nominal", multiple=True, metavar="COL", help="A column of categories. Repeatable."),
)
text = _together(
    option("--encoding", default="utf-8", metavar="NAME", help="The encoding of a text file."),
    option("--separator", metavar="CHAR", help="What sets CSV cells apart; ' ' is any blanks."),
    option("--missing", multiple=True, metavar="WORD", help="A word for no value. Repeatable."),
    option("--header", type=int, metavar="LINE", help="The line of names; 0 for none."),
    option("--decimal", metavar="MARK", help="The decimal mark: '.' or ','."),
    option("--day-first/--month-first", default=None, help="How to read 01/02/2024."),
)
stream = _together(target, limit, columns, text)
