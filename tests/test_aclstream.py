"""ACLStream's choice against a plain reading of the paper."""

from itertools import combinations, zip_longest

import numpy as np
import pandas as pd
import pytest
from support import drifting_frame

import pyaclmoa as acl
from pyaclmoa.bridge.buffers import SharedBuffer
from pyaclmoa.bridge.headers import java_header
from pyaclmoa.bridge.jvm import java_class


def homogeneity(counts):
    return sum(abs(a - b) for a, b in combinations(counts, 2)) / (sum(counts) * (len(counts) - 1))


def plain_choice(points, clusters, probabilities, quota):
    ranked = []
    for cluster in pd.unique(clusters):
        rows = np.flatnonzero(clusters == cluster)
        distances = np.linalg.norm(points[rows] - points[rows].mean(axis=0), axis=1)
        certainty = (probabilities[rows].max(axis=1) * distances).round(10)
        counts = np.bincount(probabilities[rows].argmax(axis=1), minlength=probabilities.shape[1])
        ranked.append((homogeneity(counts), rows[np.argsort(certainty, kind="stable")]))
    queues = [rows for _, rows in sorted(ranked, key=lambda pair: pair[0])]
    turns = [row for turn in zip_longest(*queues) for row in turn if row is not None]
    return sorted(turns[:quota])


def plain_points(batch):
    numbers = batch[["x", "z"]]
    scaled = (numbers - numbers.min()) / (numbers.max() - numbers.min())
    indicators = pd.get_dummies(batch["colour"], dtype=float).where(batch["colour"].notna())
    points = pd.concat([scaled, indicators / np.sqrt(2)], axis="columns")
    return points.fillna(points.mean()).to_numpy()


def pairwise(points):
    return np.linalg.norm(points[:, None] - points, axis=2)


@pytest.mark.parametrize("seed", range(8))
def test_a_batch_is_chosen_as_the_plain_reference_chooses_it(seed):
    rng = np.random.default_rng(seed)
    size, k = int(rng.integers(30, 150)), int(rng.integers(1, 9))
    frame = drifting_frame(100 + size, seed)
    labels, batch = frame.pop("y"), frame[100:]
    learner = acl.ActiveLearner(None, acl.ACLStream(size, k), "ddm-nb", 0.25, warmup=0, seed=seed)
    learner.learn(frame[:100], labels[:100])
    probabilities = learner.predict_proba(batch).to_numpy()

    (block,) = acl.read(batch.assign(y=0)).blocks()
    axes = java_header([None, 3, None, 3]).coordinates(SharedBuffer().holding(block))
    points = plain_points(batch)
    np.testing.assert_allclose(pairwise(np.array(axes).T), pairwise(points), atol=1e-12)

    random = java_class("pyaclmoa.engine.Seeds").forStep(seed, 0)
    clusters = np.array(java_class("pyaclmoa.strategy.KMeans")(axes, size, k, random).assignment())
    centroids = np.array([points[clusters == cluster].mean(axis=0) for cluster in range(k)])
    nearest = np.linalg.norm(points[:, None] - centroids, axis=2).argmin(axis=1)
    assert (nearest == clusters).all(), "k-means has converged"

    expected = plain_choice(points, clusters, probabilities, size // 4)
    assert learner.observe(batch).requests.index.tolist() == expected


def test_auto_takes_k_from_the_warmup_and_records_the_number():
    rng = np.random.default_rng(0)
    blob = rng.integers(3, size=1000)
    points = np.array([[0, 0], [10, 0], [0, 10]])[blob] + rng.normal(size=(1000, 2))
    stream = points * [1, 1000], rng.integers(2, size=1000)
    auto = acl.evaluate(stream, acl.ACLStream(n_clusters="auto"), "ddm-nb")
    assert auto.n_clusters == 3
    assert auto.accuracy == acl.evaluate(stream, acl.ACLStream(n_clusters=3), "ddm-nb").accuracy
