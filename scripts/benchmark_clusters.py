"""Count clusters with the layered HMM and with the usual methods.

    python scripts/benchmark_clusters.py [FOLDER] [--sets N] [--methods M ...] [--parts P ...]

FOLDER holds CSV files whose `class` column is the reference partition, with -1 for noise.
"""

import argparse
import time
import tracemalloc
import warnings
from pathlib import Path

import cluster_sets
import numpy as np
import pandas as pd
from hmmlearn.hmm import GaussianHMM
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score, pairwise_distances, silhouette_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from pyaclmoa.lhmm import LHMMClustering
from pyaclmoa.lhmm.counting.paper import AttributeHMM

GAP_REFERENCES = 5


def counts(X, first=1, last=40):
    return range(first, min(last, len(X) // 3) + 1)


def k_means(X, k):
    return KMeans(k, random_state=0).fit(X)


def silhouette(X):
    distances = pairwise_distances(X)
    partitions = (k_means(X, k).labels_ for k in counts(X, first=2))
    return max(partitions, key=lambda y: silhouette_score(distances, y, metric="precomputed"))


def gap(X):
    """Tibshirani's rule: the first k whose gap is within a standard error of the next one's."""
    references = np.random.default_rng(0).uniform(X.min(0), X.max(0), (GAP_REFERENCES, *X.shape))
    labels, previous = None, -np.inf
    for k in counts(X):
        fit = k_means(X, k)
        expected = np.log([k_means(reference, k).inertia_ for reference in references])
        current = expected.mean() - np.log(fit.inertia_)
        if previous >= current - expected.std() * np.sqrt(1 + 1 / GAP_REFERENCES):
            break
        labels, previous = fit.labels_, current
    return labels


def bic(X, last=40):
    fits = (GaussianMixture(k, random_state=0).fit(X) for k in counts(X, last=last))
    return min(fits, key=lambda fit: fit.bic(X)).predict(X)


def hdbscan(X):
    return HDBSCAN(min_cluster_size=max(5, len(X) // 50), copy=True).fit_predict(X)


def lhmm(**options):
    return lambda X: LHMMClustering(random_state=0, **options).fit_predict(X)


METHODS = {
    "layered": lhmm(),
    "paper": lhmm(method="paper"),
    "silhouette": silhouette,
    "gap": gap,
    "BIC": bic,
    "HDBSCAN": hdbscan,
}


def score(method, sets):
    """Exact counts and mean ARI. Noise in the reference counts toward neither."""
    exact, agreement = 0, []
    for X, y in sets:
        labels = method(X)
        exact += max(1, len(set(labels) - {-1})) == len(set(y) - {-1})
        agreement.append(adjusted_rand_score(y[y >= 0], labels[y >= 0]))
    return f"{exact}, {np.mean(agreement):.2f}"


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_scores(families, methods):
    print_row("Exact k, mean ARI", "sets", *methods)
    print_row(*["---"] * (len(methods) + 2))
    for name, sets in families.items():
        print_row(name, len(sets), *(score(method, sets) for method in methods.values()))


def generated(family, n):
    return [family(np.random.default_rng(1000 + seed)) for seed in range(n)]


def public(args):
    families = {}
    for path in sorted(args.folder.glob("*.csv")) if args.folder else []:
        table = pd.read_csv(path)
        y = table.pop("class").to_numpy()
        for family in ["all", *["the real tables among them"] * path.stem.startswith("real-")]:
            families.setdefault(family, []).append((table.to_numpy(float), y))
    print_scores(families, {name: METHODS[name] for name in args.methods})


def unordered(args):
    names = ("mixture", "single", "skewed", "noisy")
    families = {name: generated(getattr(cluster_sets, name), args.sets) for name in names}
    print_scores(families, {name: METHODS[name] for name in args.methods})


def ordered(args):
    methods = {"ordered=True": lhmm(ordered=True), "ordered=False": lhmm()}
    print_scores({"ordered": generated(cluster_sets.ordered, args.sets)}, methods)


def iris(_):
    X, y = load_iris(return_X_y=True)
    for method in ("layered", "paper"):
        model = LHMMClustering(3, method=method, random_state=0).fit(X)
        ranked = [candidate.n_clusters for candidate in model.candidates_]
        agreement = adjusted_rand_score(y, model.labels_)
        print(f"Iris, {method}: candidates {ranked}; n_clusters=3 gives ARI {agreement:.2f}")


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def speed(_):
    rng = np.random.default_rng(0)
    places = cluster_sets.centres(rng, k=8, d=10, gap=6)
    X = places[rng.integers(8, size=1_000_000)] + rng.normal(size=(1_000_000, 10))
    for n in (10_000, 100_000, 1_000_000):
        taken = seconds(lhmm(), X[:n])
        tracemalloc.start()
        lhmm()(X[:n])
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"layered, {n:,} x 10: {taken:.2f} s, {peak:.0f} MB beyond the rows")
    X = X[:10_000]
    print(f"BIC search to k = 20, 10,000 x 10: {seconds(bic, X, 20):.2f} s")

    ours = AttributeHMM.train(X[:500])
    theirs = GaussianHMM(len(ours.means))
    theirs.startprob_, theirs.transmat_ = ours.start, ours.moves
    theirs.means_, theirs.covars_ = ours.means[:, None], ours.variances[:, None]
    batched = seconds(ours.scores, X)
    looped = seconds(lambda: [theirs.score(row[:, None]) for row in X])
    print(f"forward scores, 10,000 x 10: {batched:.3f} s; hmmlearn's loop {looped:.2f} s")


PARTS = {part.__name__: part for part in (public, unordered, ordered, iris, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--sets", type=int, default=20, help="generated sets of each kind")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    args = parser.parse_args()
    if args.folder and not any(args.folder.glob("*.csv")):
        parser.error(f"{args.folder} holds no CSV files")
    warnings.filterwarnings("ignore", module="sklearn")
    with threadpool_limits(1):
        for name in args.parts:
            PARTS[name](args)
            print()
