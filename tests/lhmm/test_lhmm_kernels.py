"""The numerical parts against hmmlearn, scipy, scikit-learn and worked examples."""

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from scipy.stats import multivariate_normal

from pyaclmoa.lhmm import LHMMClustering
from pyaclmoa.lhmm.counting.lower.chains import Bank, monomials
from pyaclmoa.lhmm.counting.paper import AttributeHMM, widest_breaks, window_cuts
from pyaclmoa.lhmm.counting.space import units
from pyaclmoa.lhmm.counting.upper.hills import valley_depths, window_test
from pyaclmoa.lhmm.layers.forward import forward_scores
from pyaclmoa.lhmm.layers.hmms import PSEUDO_COUNT, SymbolHMM


def random_hmms(rng, k=3):
    ours = AttributeHMM(
        rng.dirichlet(np.ones(k)),
        rng.dirichlet(np.ones(k), k),
        rng.normal(size=k),
        rng.uniform(0.5, 2, k),
    )
    theirs = GaussianHMM(k, init_params="", n_iter=1, covars_prior=0)
    theirs.startprob_, theirs.transmat_ = ours.start, ours.moves
    theirs.means_, theirs.covars_ = ours.means[:, None], ours.variances[:, None]
    return ours, theirs


def test_forward_on_a_worked_example():
    # The first step leaves (0.3, 0.04); the second (0.226 * 0.4, 0.114 * 0.3).
    emissions = np.array([[0.5, 0.1], [0.4, 0.3]])[:, :, None]
    moves = np.array([[0.7, 0.3], [0.4, 0.6]])
    score = forward_scores(np.array([0.6, 0.4]), moves, np.log(emissions))
    assert np.exp(score) == pytest.approx([0.1246])


@pytest.mark.parametrize("spread", [1, 100])
def test_row_scores_equal_hmmlearns(spread):
    rng = np.random.default_rng(spread)
    ours, theirs = random_hmms(rng)
    rows = rng.normal(0, spread, (50, 7))
    expected = [theirs.score(row[:, None]) for row in rows]
    np.testing.assert_allclose(ours.scores(rows), expected, rtol=1e-12)


def test_a_baum_welch_step_equals_hmmlearns():
    rng = np.random.default_rng(0)
    before, theirs = random_hmms(rng)
    rows = rng.normal(size=(40, 5))
    ours, _ = before.baum_welch_step(rows, min_variance=0)
    theirs.fit(rows.reshape(-1, 1), [5] * 40)
    np.testing.assert_allclose(ours.start, theirs.startprob_)
    np.testing.assert_allclose(ours.moves, theirs.transmat_)
    np.testing.assert_allclose(ours.means, theirs.means_.ravel())
    np.testing.assert_allclose(ours.variances, theirs.covars_.ravel())
    assert not np.allclose(ours.means, before.means)


@pytest.mark.parametrize(
    ("counts", "width", "min_frequency", "cuts"),
    [
        ([3, 1, 0, 0, 2], 1, None, [3]),
        ([3, 1, 4, 1, 2], 1, None, [1.5, 3.5]),
        ([3, 1, 4, 1, 2], 1, 0, []),
        ([3, 1, 4, 1, 2], 1, 2, [1.5]),
        ([3, 0, 4, 0, 2], 5, None, []),
        ([2, 2, 2], 1, None, []),
    ],
)
def test_the_papers_windows(counts, width, min_frequency, cuts):
    scores = np.repeat(np.arange(len(counts)) + 0.5, counts)
    assert window_cuts(scores, width, min_frequency).tolist() == cuts


def test_a_forced_count_cuts_at_the_widest_breaks():
    assert widest_breaks(np.array([9, 0, 1, 5, 6, 20.0]), 3).tolist() == [3, 14.5]


def test_the_papers_clusters_are_ranges_of_log_likelihood():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.uniform(-0.01, 0.01, (80, 4)), rng.uniform(4, 6, (40, 4))])
    model = LHMMClustering(method="paper", window_width=5).fit(X)
    assert model.labels_.tolist() == [0] * 80 + [1] * 40
    assert model.score_samples(X[:80]).min() > model.score_samples(X[80:]).max()


def random_bank(rng, k=3, d=4):
    roots = rng.normal(size=(k, d, 2 * d))
    return Bank(rng.uniform(5, 50, k), rng.normal(size=(k, d)), roots @ roots.transpose(0, 2, 1))


def test_a_bank_is_a_gaussian_mixture():
    rng = np.random.default_rng(0)
    bank, points = random_bank(rng), rng.normal(size=(20, 4))
    chains = map(multivariate_normal, bank.means, bank.covariances, strict=True)
    expected = np.average([chain.pdf(points) for chain in chains], axis=0, weights=bank.sizes)
    np.testing.assert_allclose(bank.log_density(points), np.log(expected))


@pytest.mark.parametrize("family", ["full", "spherical", "tied full", "tied spherical"])
def test_estimates_are_the_sample_moments(family):
    rng = np.random.default_rng(0)
    parts = [rng.normal(size=(50_000, 2)) @ rng.normal(size=(2, 2)) + at for at in (0, 5)]
    bank = Bank.estimate(np.array([monomials(part).sum(axis=1) for part in parts]), 2, family)
    shapes = [np.cov(part.T) for part in parts]
    expected = np.mean(shapes, axis=0) if "tied" in family else shapes[1]
    if "spherical" in family:
        expected = np.trace(expected) / 2 * np.eye(2)
    np.testing.assert_allclose(bank.means[1], parts[1].mean(axis=0))
    np.testing.assert_allclose(bank.covariances[1], expected, atol=1e-3)


def test_a_valley_is_scored_by_its_lesser_hill():
    # Two paths of 8 points, 4 and 100 times as dense as the pass that joins them last.
    levels = np.log(np.repeat([4.0, 100.0], 8))
    edges = np.array([(at, at + 1) for at in [*range(8, 15), *range(8)]])
    passes = np.r_[levels[edges[:-1, 0]], 0]
    assert valley_depths(edges, passes, levels) == pytest.approx([0] * 14 + [4 - 2])
    assert window_test(np.zeros(50)) == 0


def test_columns_keep_a_common_unit_unless_their_spreads_are_far_apart():
    cloud = np.random.default_rng(0).uniform(size=1000)
    assert len(set(units(np.c_[cloud, 5 * cloud]))) == 1
    assert units(np.c_[1000 * cloud, cloud < 0.01]) == pytest.approx([1000 * cloud.std(), 0.5])


def test_certain_symbols_train_like_hmmlearns_categorical_hmm():
    rng = np.random.default_rng(0)
    symbols = rng.integers(3, size=200)
    ours = SymbolHMM(2, init_params="", n_iter=1)
    theirs = CategoricalHMM(2, init_params="", n_iter=1, emissionprob_prior=1 + PSEUDO_COUNT)
    emissions = rng.dirichlet(np.ones(3), 2)
    for hmm in (ours, theirs):
        hmm.startprob_, hmm.transmat_ = np.array([0.3, 0.7]), np.array([[0.9, 0.1], [0.4, 0.6]])
        hmm.emissionprob_ = emissions
    ours.fit(np.eye(3)[symbols])
    theirs.fit(symbols[:, None])
    np.testing.assert_allclose(ours.emissionprob_, theirs.emissionprob_)
    assert ours.score(np.eye(3)[symbols]) == pytest.approx(theirs.score(symbols[:, None]))
