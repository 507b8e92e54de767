"""Count clusters with each rule of the layered method switched off, and each constant moved.

    python scripts/ablate_clusters.py [FOLDER] [--sets N] [--seeds N] [--only WORD ...]
        [--question gaps|compact|ordered]

FOLDER is as for benchmark_clusters.py. Each figure is a mean over the seeds.
"""

import argparse
from contextlib import ExitStack
from functools import reduce
from pathlib import Path
from unittest.mock import patch

import cluster_sets
import numpy as np
from benchmark_clusters import generated, judged, print_row, public_sets
from threadpoolctl import threadpool_limits

from pyaclmoa.lhmm import counting
from pyaclmoa.lhmm.counting.layered import LayeredMethod


def unchanged(first, *_):
    return first


def nothing(*_):
    return None


RULES = {
    "unrelated columns": {"space.unrelated_columns": lambda rows, _: np.zeros(rows.shape[1], bool)},
    "thinning of copies": {"layered.without_copies": unchanged},
    "fences": {"space.fences": lambda rows: (rows.min(axis=0), rows.max(axis=0))},
    "jitter": {"space.lattice_steps": lambda rows: np.zeros(rows.shape[1])},
    "a common unit": {"space.UNLIKE_UNITS": 0},
    "polishing": {"lower.search.STEPS_TO_POLISH": 1},
    "the pull toward the ridge": {"upper.landscape.toward_ridge": unchanged},
    "dips along edges": {
        "upper.landscape.Landscape.passes": lambda self, edges: self.levels[edges].min(axis=1)
    },
    "empty strips": {"upper.hills.parted_groups": lambda _: []},
    "deeper chance along curves": {"upper.unordered.THINNESS_POWER": 0},
    "better odds for one cluster": {"upper.unordered.ONE_CLUSTER_ODDS": 1},
    "chains as clusters": {"upper.unordered.trust": lambda *_: 0.0},
    "dropping of skirts": {"upper.unordered.free_standing": unchanged},
    "the price of overlap": {"upper.tiling.OVERLAP_PRICE": 0},
    "blunter elbows among many": {"upper.tiling.CROWDING_POWER": 0},
    "cores and halos": {"upper.unordered.best_shell": nothing},
    "joining in wide tables": {"upper.unordered.joined_proposals": unchanged},
    "rivals": {"upper.unordered.RIVALS_WEIGHT": 0},
}
CONSTANTS = {
    "space.BLUR": [0.4],
    "space.MAX_DIMENSIONS": [10],
    "lower.search.STEPS_PER_SIZE": [2, 4],
    "lower.search.MIN_CHAIN_ROWS": [5],
    "upper.unordered.MAX_CHAINS": [45],
    "upper.unordered.N_RESTARTS": [2],
    "upper.unordered.BANKS_PER_RESTART": [1],
    "upper.unordered.CHANCE_DEPTH": [1.7, 2.4],
    "upper.unordered.CHANCE_SHAPE": [6],
    "upper.unordered.THINNEST": [3, 100],
    "upper.unordered.CHANCE_SHELL": [6, 9],
    "upper.landscape.KERNEL_VARIANCE": [1 / 16, 1 / 4],
    "upper.hills.N_NEIGHBOURS": [8, 20],
    "upper.hills.PEAK_ROWS": [20, 45],
    "upper.gaps.ROWS_BESIDE_GAP": [12, 30],
    "upper.gaps.REACHES_PER_GAP": [1.0, 1.7],
    "upper.tiling.RESOLVED_DEVIATIONS": [2, 3],
    "upper.tiling.SHARP_ELBOW": [2.5, 4.5],
}
COMPACT_RULES = {
    "unskewing": {"space.Unskewing.__call__": lambda _, rows: rows},
    "the blur of short scales": {"space.SHORT_SCALE": 2},
    "lighter categories at the start": {"layered.FLAG_WEIGHT": 1},
    "EM after k-means": {"upper.compact.EM_STEPS": 1},
    "the price of a segment": {"upper.compact.PRICE": 0},
    "the idle gain": {"upper.compact.idle_gain": lambda _: 0},
    "silhouette": {"upper.compact.SILHOUETTE_WEIGHT": 0},
}
ORDERED_RULES = {
    "the past": {
        "upper.regimes.pasts": lambda points: np.zeros((len(points), 2 * points.shape[1]))
    },
    "the fading mean": {"upper.regimes.SHORT_SERIES": np.inf},
    "joining of like chains": {"upper.ordered.join_alike": unchanged},
}
QUESTIONS = {
    "gaps": (RULES, CONSTANTS, cluster_sets.ALL),
    "compact": (COMPACT_RULES, {}, [cluster_sets.customers]),
    "ordered": (ORDERED_RULES, {}, cluster_sets.SERIES),
}

# The steps that variants share, each with the words in the changes that bear on it.
SEARCH = ["search.STEPS_PER", "search.MIN", "MAX_CHAINS", "N_RESTARTS", "regimes"]
SLOW = {
    "lower.search.Search.restarts": SEARCH,
    "upper.unordered.Landscape": [*SEARCH, "BANKS", "landscape"],
    "upper.unordered.Hills": [*SEARCH, "BANKS", "landscape", "hills", "gaps"],
}


def replaced(name, value):
    *owners, attribute = name.split(".")
    return patch.object(reduce(getattr, owners, counting), attribute, value)


def remembering(name, words, changes, memory):
    """A slow step that is done once for the variants whose changes hold none of the `words`."""
    step = reduce(getattr, name.split("."), counting)
    reasons = [item for item in changes.items() if any(word in item[0] for word in words)]

    def remembered(*arguments):
        points = next(each for each in arguments if isinstance(each, np.ndarray))
        key = name, points.tobytes(), str(reasons)
        if key not in memory:
            memory[key] = step(*arguments)
        return memory[key]

    return remembered


def answers(X, y, seed, variants, question):
    """For each variant, whether the count is exact, and the ARI."""
    memory = {}
    for changes in variants.values():
        steps = {name: remembering(name, words, changes, memory) for name, words in SLOW.items()}
        with ExitStack() as stack:
            for name, value in (changes | steps).items():
                stack.enter_context(replaced(name, value))
            rng = np.random.RandomState(seed)
            options = {name: name == question for name in ("ordered", "compact")}
            method = LayeredMethod(X, None, rng, weights=None, **options)
            yield judged(y, method.probabilities(X).argmax(axis=0))


def main(args):
    rules, constants, kinds = QUESTIONS[args.question]
    variants = {f"without {rule}": changes for rule, changes in rules.items()}
    variants |= {f"{name} = {v:g}": {name: v} for name, values in constants.items() for v in values}
    variants = {"as it is": {}} | {
        name: changes for name, changes in variants.items() if any(w in name for w in args.only)
    }
    public = public_sets(args.folder) if args.folder else {}
    prefix = "real-" if args.question == "compact" else ""
    families = {"public": [each for name, each in public.items() if name.startswith(prefix)]}
    families |= {kind.__name__: generated(kind, args.sets, first_seed=0) for kind in kinds}

    def mean_answers(X, y):
        runs = [list(answers(X, y, seed, variants, args.question)) for seed in range(args.seeds)]
        return np.mean(runs, axis=0)

    scores = {n: np.array([mean_answers(*s) for s in sets]) for n, sets in families.items() if sets}
    scores["generated"] = np.concatenate([scores[kind.__name__] for kind in kinds])
    totals = [name for name in ("public", "generated") if name in scores]
    print_row("Exact k, mean ARI", *(f"{name}, of {len(scores[name])}" for name in totals), "moved")
    print_row(*["---"] * (len(totals) + 2))
    for j, variant in enumerate(variants):
        cells = [f"{scores[n][:, j, 0].sum():.1f}, {scores[n][:, j, 1].mean():.3f}" for n in totals]
        moves = {n: (s[:, j, 0] - s[:, 0, 0]).sum() for n, s in scores.items() if n not in totals}
        print_row(
            variant, *cells, ", ".join(f"{n} {m:+.1f}" for n, m in moves.items() if abs(m) > 0.5)
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--sets", type=int, default=6, help="generated sets of each family")
    parser.add_argument("--question", choices=QUESTIONS, default="gaps")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", nargs="+", default=[""], help="variants whose names hold these")
    with threadpool_limits(1):
        main(parser.parse_args())
