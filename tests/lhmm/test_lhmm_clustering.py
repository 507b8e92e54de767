"""`LHMMClustering` against partitions that are known by construction."""

import doctest
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import norm
from sklearn.datasets import load_iris, load_wine, make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyaclmoa.lhmm import LHMMClustering
from pyaclmoa.lhmm.counting import clustering
from pyaclmoa.lhmm.counting.upper.gaps import parted_groups
from pyaclmoa.lhmm.layers import model as layers
from pyaclmoa.lhmm.tables import profiles, stays

BLOBS, TRUTH = make_blobs([150, 100, 50], centers=[[0, 0], [9, 0], [0, 9]], random_state=0)


def fit(X, **options):
    return LHMMClustering(random_state=0, **options).fit(X)


def assert_finds(X, y, least=0.95, **options):
    model, known = fit(X, **options), y >= 0
    assert model.n_clusters_ == model.candidates_[0].n_clusters == len(set(y[known]))
    assert adjusted_rand_score(y[known], model.labels_[known]) >= least


@parametrize_with_checks(
    [LHMMClustering(), LHMMClustering(compact=True), LHMMClustering(method="paper")],
    expected_failed_checks=lambda model: (
        {"check_clustering": "one number cannot part three blobs"}
        if model.method == "paper"
        else {}
    ),
)
def test_sklearn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("k", "d"), [(2, 1), (12, 5), (4, 50)])
def test_unequal_rotated_gaussians(k, d):
    rng = np.random.default_rng(k)
    y = np.repeat(np.arange(k), rng.integers(40, 120, k))
    shapes = rng.normal(size=(k, d, d)) / np.sqrt(d)
    centres = rng.normal(0, 8, (k, d)) if d > 1 else np.array([[0], [15]])
    assert_finds(centres[y] + np.einsum("nij,nj->ni", shapes[y], rng.normal(size=(len(y), d))), y)


@pytest.mark.parametrize("d", [2, 10])
@pytest.mark.parametrize("shape", ["normal", "uniform", "exponential"])
def test_one_cloud_is_one_cluster(shape, d):
    assert fit(getattr(np.random.default_rng(0), shape)(size=(400, d))).n_clusters_ == 1


def test_curved_shapes():
    assert_finds(*make_moons(600, noise=0.06, random_state=0))
    assert_finds(*make_circles(800, noise=0.04, factor=0.5, random_state=0))


def test_gaussians_that_leave_almost_no_valley():
    assert_finds(*make_blobs(1000, centers=[[0, 0], [3, 0]], random_state=0), least=0.7)


@pytest.mark.parametrize("seed", range(3))
def test_a_crowded_grid(seed):
    y = np.repeat(np.arange(12), 100)
    X = np.random.default_rng(seed).normal(4 * np.c_[y % 4, y // 4])
    assert_finds(X, y, least=0.8)


@pytest.mark.parametrize(("core", "moat"), [(0.3, 0), (0.55, 0.05)], ids=["cliff", "moat"])
def test_a_core_in_a_halo(core, moat):
    rng, y = np.random.default_rng(0), np.repeat([0, 1], [600, 1200])
    radii = np.sqrt(
        np.where(y, rng.uniform((core + moat) ** 2, 1, 1800), core**2 * rng.random(1800))
    )
    angles = rng.uniform(0, 2 * np.pi, 1800)
    assert_finds(radii[:, None] * np.c_[np.cos(angles), np.sin(angles)], y, least=0.85)


def test_noise_around_one_cloud_is_no_halo():
    rng = np.random.default_rng(0)
    assert fit(np.r_[rng.normal(size=(800, 2)), rng.uniform(-8, 8, (400, 2))]).n_clusters_ == 1


def test_in_a_wide_table_the_variants_of_a_topic_are_one_cluster():
    rng, variants = np.random.default_rng(0), np.repeat(np.arange(48), 20)
    centres = rng.normal(0, 1, (4, 100))[np.arange(48) % 4] + rng.normal(0, 0.2, (48, 100))
    assert_finds(rng.normal(centres[variants], 0.35), variants % 4)


def test_small_clusters_in_a_wide_table_stay_apart():
    assert_finds(*make_blobs(60, 40, centers=4, center_box=(-2, 2), random_state=0))


def test_skewed_clusters():
    tails = np.random.default_rng(0).lognormal(0, 0.7, BLOBS.shape)
    assert_finds(np.array([[0, 0], [10, 0], [0, 10]])[TRUTH] + tails, TRUTH)


def test_background_noise_is_no_cluster_and_no_bridge():
    noise = np.random.default_rng(0).uniform(-6, 15, (120, 2))
    assert_finds(np.vstack([BLOBS, noise]), np.r_[TRUTH, np.full(120, -1)])


AWKWARD = {
    "unlike units": lambda rng: BLOBS * [1e6, 1e-4],
    "far from zero": lambda rng: BLOBS + 1e9,
    "constant column": lambda rng: np.c_[BLOBS, np.ones(300)],
    "repeated column": lambda rng: np.c_[BLOBS, BLOBS],
    "loud noise column": lambda rng: np.c_[BLOBS, rng.normal(0, 1e4, 300)],
    "unrelated category": lambda rng: np.c_[BLOBS, np.eye(3)[rng.integers(3, size=300)]],
    "flat noise columns": lambda rng: np.c_[BLOBS, rng.integers(365, size=(300, 5))],
    "rounded": lambda rng: BLOBS.round(),
    "one wild value": lambda rng: np.r_[[[1e12, 0]], BLOBS[1:]],
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_columns(case):
    assert_finds(AWKWARD[case](np.random.default_rng(0)), TRUTH)


def test_copies_of_rows_are_no_clusters():
    assert_finds(np.repeat(BLOBS[:90], 10, axis=0), np.repeat(TRUTH[:90], 10))


@pytest.mark.parametrize(
    "options", [{}, {"ordered": True}, {"compact": True}, {"method": "paper"}], ids=str
)
@pytest.mark.parametrize("X", [np.ones((40, 3)), BLOBS[:3], BLOBS[:2, :1]], ids=len)
def test_degenerate_tables_give_finite_answers(X, options):
    model = fit(X, **options)
    assert model.n_clusters_ == len(set(model.labels_))
    assert np.isfinite(model.score_samples(X)).all()
    assert model.n_clusters_ == 1 or options.keys() & {"method", "compact"}


def test_a_few_repeated_points_are_a_cluster_each():
    y = np.repeat(np.arange(3), 40)
    assert_finds(np.array([[0, 0], [5, 5], [10, 0]])[y], y)


def test_a_much_repeated_row_is_a_cluster_only_if_it_stands_apart():
    inside, apart = np.repeat([[[0.5, 0.5]], [[20, 20]]], 100, axis=1)
    assert_finds(np.r_[BLOBS, inside], np.r_[TRUTH, np.zeros(100, int)])
    assert_finds(np.r_[BLOBS, apart], np.r_[TRUTH, np.full(100, 3)])


def test_probabilities_are_those_of_the_true_mixture():
    X = np.random.default_rng(0).normal(np.repeat([0, 3.5], [1200, 800]))[:, None]
    model, line = fit(X), np.linspace(-1, 4.5, 50)
    joint = np.c_[0.6 * norm.pdf(line), 0.4 * norm.pdf(line, 3.5)]
    found = model.predict_proba(line[:, None])
    np.testing.assert_allclose(found, joint / joint.sum(axis=1, keepdims=True), atol=0.08)
    np.testing.assert_allclose(model.cluster_centers_, [[0], [3.5]], atol=0.15)


@pytest.mark.parametrize("options", [{"ordered": True}, {"compact": True}, {"method": "paper"}])
def test_labels_are_the_likeliest_clusters(options):
    model = fit(BLOBS, n_clusters=3, **options)
    probabilities = model.predict_proba(BLOBS)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert np.array_equal(probabilities.argmax(axis=1), model.labels_)


def test_segments_are_found_where_no_gap_parts_them():
    X, y = load_wine(return_X_y=True)
    assert_finds(X, y, least=0.85, compact=True)
    cloud = np.random.default_rng(0).normal(size=(300, 2))
    assert fit(cloud).n_clusters_ == 1 < fit(cloud, compact=True).n_clusters_


def test_a_single_cluster_is_never_sure():
    cloud = np.random.default_rng(0).normal(size=(300, 2))
    assert fit(cloud).candidates_[0].evidence < 0.9 < fit(BLOBS).candidates_[0].evidence


def test_iris():
    X, y = load_iris(return_X_y=True)
    model = fit(X, n_clusters=3)
    assert {candidate.n_clusters for candidate in model.candidates_[:2]} == {2, 3}
    assert adjusted_rand_score(y, model.labels_) >= 0.85


@pytest.mark.parametrize("k", [1, 2, 7, 70])
def test_a_forced_count_is_met_and_leaves_the_candidates(k):
    model = fit(BLOBS, n_clusters=k)
    assert model.n_clusters_ == len(set(model.labels_)) == k
    assert model.candidates_[0].n_clusters == 3


def test_candidates_are_ranked_and_clusters_numbered_by_size():
    model = fit(BLOBS)
    evidence = [candidate.evidence for candidate in model.candidates_]
    assert evidence == sorted(evidence, reverse=True)
    assert 0.9 < sum(evidence) <= 1 + 1e-9
    assert model.predict([[0, 0], [9, 0], [0, 9]]).tolist() == [0, 1, 2]
    assert model.candidates_ == fit(BLOBS).candidates_


def test_pipeline():
    pipeline = make_pipeline(StandardScaler(), LHMMClustering(random_state=0))
    assert np.array_equal(pipeline.fit_predict(BLOBS), TRUTH)
    assert np.array_equal(pipeline.predict(BLOBS), TRUTH)


def test_memory_grows_only_by_the_labels():
    def peak(n):
        X, _ = make_blobs(n, 10, random_state=0)
        tracemalloc.start()
        fit(X[:100]).predict(X)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(300_000) - peak(100_000) < 200_000 * 3 * 8


def regimes(rng, n=1500):
    return np.cumsum((rng.random(n) < 1 / 50) * rng.integers(1, 3, n)) % 3


def test_order_reveals_regimes_that_the_rows_alone_hide():
    rng = np.random.default_rng(0)
    y = regimes(rng)
    X = rng.normal(size=(len(y), 2)) + np.outer(y, [2, 0])
    assert_finds(X, y, least=0.9, ordered=True)
    assert adjusted_rand_score(y, fit(X).labels_) < 0.5


def test_a_skewed_regime_is_not_split():
    rng = np.random.default_rng(0)
    y = regimes(rng)
    assert_finds(rng.exponential(size=(len(y), 2)) + np.outer(y, [4, 0]), y, 0.9, ordered=True)


@pytest.mark.parametrize("kept", [0.5, 0.8, 0.95, 1])
def test_a_wandering_series_is_one_regime(kept):
    series = lfilter([1], [1, -kept], np.random.default_rng(0).normal(size=1500))
    assert fit(series[:, None], ordered=True).n_clusters_ == 1


def test_a_walk_seen_through_noise_is_one_regime():
    steps, noise = np.random.default_rng(0).normal(size=(2, 1000, 1))
    assert fit(steps.cumsum(axis=0) + 3 * noise, ordered=True).n_clusters_ == 1


def test_regimes_are_found_under_noise_that_wanders():
    y = np.repeat([0, 1, 2, 0, 2, 1], 200)
    noise = lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=len(y)))
    assert_finds((noise + 8 * y)[:, None], y, ordered=True)


def test_ordered_copes_with_rows_in_no_order(caplog):
    assert_finds(BLOBS, TRUTH, ordered=True)
    assert not caplog.records


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([[0, 1], [np.inf, 2]], {}, "infinity"),
        ([[0, 1], [np.nan, 2]], {}, "NaN"),
        ([[0, 1], [1e300, 2]], {}, r"1e\+300.*Rescale"),
        (BLOBS, {"method": "best"}, "method.*'best'"),
        (BLOBS, {"method": "paper", "ordered": True}, "needs method='layered'"),
        (BLOBS, {"method": "paper", "compact": True}, "needs method='layered'"),
        (BLOBS, {"embed": True}, "embed.*DataFrame"),
        (BLOBS, {"n_clusters": 0}, "n_clusters.*not 0"),
        (BLOBS, {"window_width": 0}, "window_width.*not 0"),
        (BLOBS[:3], {"n_clusters": 4}, "n_clusters=4.*3 distinct"),
        (BLOBS[:3], {"n_clusters": 4, "method": "paper"}, "n_clusters=4.*3 distinct"),
    ],
)
def test_mistakes_are_named(X, options, message):
    with pytest.raises(ValueError, match=message):
        fit(X, **options)


@pytest.mark.parametrize("module", [clustering, layers, profiles, stays])
def test_the_examples_in_docstrings(module):
    failed, tried = doctest.testmod(module)
    assert failed == 0 < tried


def test_java_is_never_imported():
    code = "import sys, pyaclmoa.lhmm; sys.exit('jpype' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("seed", range(3))
def test_a_narrow_empty_strip_parts_flat_shapes(seed):
    points = np.random.default_rng(seed).uniform(size=(1500, 2))
    assert not list(parted_groups(points))
    radius = np.linalg.norm(points - 0.5, axis=1)
    kept = (radius < 0.28) | (radius > 0.345)
    labels = LHMMClustering(random_state=0).fit_predict(points[kept])
    assert adjusted_rand_score(radius[kept] < 0.3, labels) > 0.9
