"""Rows with very many columns, sparse or dense."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from support import cli, csv_rows, output

import pyaclmoa as acl
from pyaclmoa.bridge.jvm import java_class
from pyaclmoa.streams import stream


def bags(rows, width):
    """Twenty counts a row, three of them among the 30 columns of its class."""
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=rows)
    own = (30 * labels[:, None] + rng.integers(30, size=(rows, 3))) * (width // 90)
    columns = np.c_[own, rng.integers(width, size=(rows, 17))].ravel()
    counts = rng.integers(1, 4, len(columns)).astype(float)
    return sparse.csr_array((counts, (np.arange(rows).repeat(20), columns)), (rows, width)), labels


def write_sparse(matrix, labels, path):
    lines = ["@relation r", *(f"@attribute x{c} numeric" for c in range(matrix.shape[1]))]
    lines += ["@attribute y {0,1,2}", "@data"]
    for row, label in zip(sparse.csr_matrix(matrix), labels, strict=True):
        cells = [f"{c} {'?' if v != v else v}" for c, v in zip(row.indices, row.data, strict=True)]
        lines.append("{" + ",".join(cells + [f"{matrix.shape[1]} {label}"] * bool(label)) + "}")
    path.write_text("\n".join(lines))
    return path


def test_a_hundred_thousand_columns_are_never_made_dense(monkeypatch):
    monkeypatch.setattr(sparse.csr_array, "toarray", None)
    matrix, labels = bags(4000, 100_000)
    assert acl.evaluate((matrix, labels)).accuracy > 0.97
    learner = acl.ActiveLearner()
    learner.learn(matrix[:1000], labels[:1000])
    assert (learner.observe(matrix[1000:]).predictions == labels[1000:]).mean() > 0.97


def test_a_sparse_file_a_matrix_moa_and_live_rows_agree(tmp_path):
    matrix, labels = bags(700, 1500)
    matrix.data[::50] = np.nan
    path = write_sparse(matrix, labels, tmp_path / "bags.arff")
    for source in (path, (matrix, labels)):
        np.testing.assert_array_equal(acl.read(source).to_frame().iloc[:, :-1], matrix.toarray())
    options = {"warmup": 100, "round_size": 100, "keep_rows": True}
    result = acl.evaluate(path, **options)
    assert result.accuracy == acl.evaluate((matrix, labels), **options).accuracy > 0.8
    printed = csv_rows(output(cli("moa", result.moa_command)))
    assert float(printed[-1]["classifications correct (percent)"]) == 100 * result.accuracy
    predictions = []
    for start in range(0, 700, 100):
        with acl.ActiveLearner(tmp_path / "p.db", warmup=100) as learner:
            step = learner.observe(matrix[start : start + 100])
            learner.teach(step.requests.assign(label=labels[step.requests.index]))
            predictions += step.predictions.tolist()
    assert predictions[100:] == result.rows["prediction"].astype(int).tolist()


def test_moas_learners_get_the_same_rows_dense():
    matrix, labels = bags(400, 1100)
    dense = acl.evaluate((matrix.toarray(), labels), learner="ddm-nb")
    assert acl.evaluate((matrix, labels), learner="ddm-nb").accuracy == dense.accuracy


def test_a_project_that_began_dense_takes_a_matrix():
    matrix, labels = bags(60, 1100)
    learner = acl.ActiveLearner()
    learner.learn(matrix.toarray(), labels)
    pd.testing.assert_frame_equal(*map(learner.predict_proba, (matrix, matrix.toarray())))


def test_python_and_java_agree_on_what_is_wide():
    assert java_class("pyaclmoa.io.ArffTable").FEWEST_SPARSE == stream.FEWEST_SPARSE


@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_wide_dense_rows_are_learnt_as_well_as_by_logistic_regression(scale):
    rng = np.random.default_rng(0)
    labels = rng.integers(30, size=2000)
    rows = 0.27 * rng.normal(size=(30, 256))[labels] + rng.normal(size=(2000, 256))
    peer = LogisticRegression().fit(rows[:1000], labels[:1000]).score(rows[1000:], labels[1000:])
    assert acl.evaluate((scale * rows, labels), budget=0, warmup=1000).accuracy > peer - 0.02 > 0.5
