"""What `pyaclmoa clusters` prints."""

from dataclasses import asdict
from textwrap import fill
from typing import Any

import pandas as pd

from pyaclmoa.cli.cluster_files import ClusterInput
from pyaclmoa.cli.printing import print_facts
from pyaclmoa.lhmm import LHMMClustering
from pyaclmoa.streams.reading import listing

COLUMNS_SHOWN = 12
STAYS_SHOWN = 40


def summary(given: ClusterInput, model: LHMMClustering, other: LHMMClustering) -> dict[str, Any]:
    """The answer of `model`, and the count of `other`, which asked the other question."""
    table, kinds = given.prepared.table, given.prepared.features.kinds
    filled = [name for name, kind in kinds.items() if kind in ("number", "category")]
    return {
        "n_clusters": model.n_clusters_,
        "n_segments": (model if model.compact else other).n_clusters_,
        "candidates": [candidate._asdict() for candidate in model.candidates_],
        "sizes": [profile.size for profile in model.profiles_],
        "rows": len(table),
        "blank_rows": given.n_blank,
        "columns": list(kinds),
        "unrelated": model.unrelated_,
        "left_out": given.left_out,
        "values_filled": sum(int(table[name].isna().sum()) for name in filled),
        "profiles": list(map(asdict, model.profiles_)),
        "stays": None if model.segments_ is None else dated(model.segments_).to_dict("records"),
    }


def dated(stays: pd.DataFrame) -> pd.DataFrame:
    """The stays with their dates as text, which has no time of day if none of them has."""
    if pd.api.types.is_numeric_dtype(stays["start"]):
        return stays
    times = pd.concat([stays["start"], stays["end"]]).astype(str).to_numpy()
    return stays.assign(start=times[: len(stays)], end=times[len(stays) :])


def print_report(result: dict[str, Any], model: LHMMClustering, other: LHMMClustering) -> None:
    noun = "segment" if model.compact else "cluster"
    print_facts({name: fact for name, fact in facts(result, noun).items() if fact})
    described = model
    if other.n_clusters_ != model.n_clusters_ and is_free_to_differ(model):
        print(f"\n{fill(both_answers(model, other), 80)}")
        if model.n_clusters_ == 1:
            described, noun = other, "segment"
    for profile in described.profiles_:
        print(f"\n{profile.describe(noun)}")
    if stays := result["stays"]:
        print(f"\n{pd.DataFrame(stays[:STAYS_SHOWN]).to_string(index=False)}")
        if len(stays) > STAYS_SHOWN:
            print(f"and {len(stays) - STAYS_SHOWN:,} more stays: --json lists them all.")


def is_free_to_differ(model: LHMMClustering) -> bool:
    """A forced count, a series and the paper's method each ask a question of their own."""
    return model.n_clusters is None and not model.ordered and model.method == "layered"


def both_answers(model: LHMMClustering, other: LHMMClustering) -> str:
    clusters, segments = (other, model) if model.compact else (model, other)
    by_gaps = f"Gaps part the rows into {clusters.n_clusters_} clusters."
    if clusters.n_clusters_ == 1:
        by_gaps = "No gap parts the rows, so they are one cluster."
    split = f"The best split into compact groups has {segments.n_clusters_} segments"
    if model.compact or model.n_clusters_ > 1:
        return f"{by_gaps} {split}{', below' if model.compact else ': give --compact for those'}."
    return f"{by_gaps} {split}, below. Give --compact to write or plot them."


def facts(result: dict[str, Any], noun: str) -> dict[str, object]:
    return {
        f"{noun}s": result["n_clusters"],
        "sizes": ", ".join(map(str, result["sizes"])),
        "candidates": ", ".join(
            "{n_clusters} ({evidence:.1%})".format(**each) for each in result["candidates"]
        ),
        "rows": f"{result['rows']:,}",
        "blank rows": result["blank_rows"] and f"{result['blank_rows']:,}, with no {noun}",
        "columns": listing(result["columns"], COLUMNS_SHOWN),
        "unrelated": listing(result["unrelated"], COLUMNS_SHOWN),
        "left out": ", ".join(
            f"{name!r} ({'text, without --embed' if why == 'text' else why})"
            for name, why in result["left_out"].items()
        ),
        "filled": result["values_filled"] and f"{result['values_filled']:,} missing values",
    }
