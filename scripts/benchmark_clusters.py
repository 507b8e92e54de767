"""Count clusters with the layered HMM and with the usual methods.

    python scripts/benchmark_clusters.py [FOLDER] [--sets N] [--seeds N] [--methods M ...]
        [--parts P ...] [--texts CSV]

FOLDER holds CSV files whose `class` column is the reference partition, with -1 for noise.
`--texts` names a file of texts and their topics, in its first two columns.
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


def lhmm(seed=0, **options):
    return lambda X: LHMMClustering(random_state=seed, **options).fit_predict(X)


METHODS = {
    "layered": lhmm(),
    "compact": lhmm(compact=True),
    "paper": lhmm(method="paper"),
    "silhouette": silhouette,
    "gap": gap,
    "BIC": bic,
    "HDBSCAN": hdbscan,
}


def count(labels):
    return max(1, len(set(labels) - {-1}))


def judged(y, labels):
    """Whether the count is exact, and the ARI. Noise in the reference counts toward neither."""
    return count(labels) == count(y), adjusted_rand_score(y[y >= 0], labels[y >= 0])


def score(method, sets):
    exact, agreement = zip(*(judged(y, method(X)) for X, y in sets), strict=True)
    return f"{sum(exact)}, {np.mean(agreement):.2f}"


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_scores(families, methods):
    print_row("Exact k, mean ARI", "sets", *methods)
    print_row(*["---"] * (len(methods) + 2))
    for name, sets in families.items():
        print_row(name, len(sets), *(score(method, sets) for method in methods.values()))


def generated(family, n, first_seed=1000):
    """The method was tuned on seeds below 1,000."""
    return [family(np.random.default_rng(first_seed + seed)) for seed in range(n)]


def public_sets(folder):
    tables = {path.stem: pd.read_csv(path) for path in sorted(folder.glob("*.csv"))}
    return {
        name: (table.drop(columns="class").to_numpy(float), table["class"].to_numpy())
        for name, table in tables.items()
    }


def public(args):
    sets = public_sets(args.folder) if args.folder else {}
    real = [each for name, each in sets.items() if name.startswith("real-")]
    families = {"all": list(sets.values()), "the real tables among them": real}
    methods = {name: METHODS[name] for name in args.methods}
    print_scores({name: each for name, each in families.items() if each}, methods)
    for seed in range(args.seeds if real and "compact" in methods else 0):
        print(f"real tables, compact, seed {seed}: {score(lhmm(seed, compact=True), real)}")


def steadiness(args):
    """How far the seeds agree, and how often an answer is right for the evidence that it has."""
    groups = {"public": public_sets(args.folder).values()} if args.folder else {}
    groups["generated"] = [each for kind in cluster_sets.ALL for each in generated(kind, args.sets)]

    def outcome(X, y, seed):
        model = LHMMClustering(random_state=seed).fit(X)
        return model.n_clusters_, model.candidates_[0].evidence, *judged(y, model.labels_)

    for name, sets in groups.items():
        outcomes = [[outcome(X, y, seed) for seed in range(args.seeds)] for X, y in sets]
        found, evidence, exact, agreement = np.moveaxis(outcomes, 2, 0)
        print(f"{name}: exact by seed {exact.sum(axis=0)}, mean ARI {agreement.mean():.3f}")
        print(f"  the seeds agree on {np.sum(np.ptp(found, axis=1) == 0)} of {len(sets)}")
        for band, right in pd.Series(exact.ravel()).groupby(
            pd.cut(evidence.ravel(), [0, 0.5, 0.7, 0.9, 1.01], right=False), observed=True
        ):
            print(f"  evidence in {band}: {right.sum():.0f} of {len(right)} right")


def unordered(args):
    kinds = [*cluster_sets.ALL, cluster_sets.customers]
    kinds = [kind for kind in kinds if not args.families or kind.__name__ in args.families]
    families = {kind.__name__: generated(kind, args.sets) for kind in kinds}
    print_scores(families, {name: METHODS[name] for name in args.methods})


def ordered(args):
    methods = {"ordered=True": lhmm(ordered=True), "ordered=False": lhmm()}
    kinds = cluster_sets.SERIES
    print_scores({kind.__name__: generated(kind, args.sets) for kind in kinds}, methods)


def text(args):
    """The count among the texts of 8 topics at a time."""
    if args.texts:
        table = pd.read_csv(args.texts)
        topics = table.iloc[:, 1].factorize()[0]
        for seed in range(1000, 1006):
            kept = np.isin(topics, np.random.default_rng(seed).permutation(topics.max() + 1)[:8])
            model = LHMMClustering(embed=True, random_state=0).fit(table.iloc[kept, :1])
            _, agreement = judged(topics[kept], model.labels_)
            print(f"{kept.sum()} texts: {model.n_clusters_} clusters, ARI {agreement:.2f}")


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


PARTS = {
    part.__name__: part for part in (public, steadiness, unordered, ordered, text, iris, speed)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--sets", type=int, default=20, help="generated sets of each kind")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--families", nargs="+", help="for unordered: names in cluster_sets.py")
    parser.add_argument("--texts", type=Path)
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
