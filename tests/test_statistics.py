"""A comparison's statistics on worked examples."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import rankdata

from pyaclmoa import Comparison
from pyaclmoa.comparison.report.diagram import cliques
from pyaclmoa.comparison.significance import critical_difference, hochberg, holm, wilcoxon


def study(cells, seeded=True):
    """Runs from (stream, strategy, budget, accuracy), at 1,000 rows each."""
    runs = [
        {
            "stream": stream,
            "strategy": strategy,
            "learner": "nb",
            "budget": budget,
            "seed": seed * seeded,
        }
        | {
            "accuracy": accuracy,
            "g_mean": 1 - accuracy,
            "labels_used": 1000 * budget,
            "versions": {},
        }
        for seed, (stream, strategy, budget, accuracy) in enumerate(cells)
    ]
    return Comparison(runs, {})


def ladder(streams, methods="abc"):
    """`a` beats `b` beats `c` on every stream, each time by another margin."""
    steps = enumerate(methods)
    return study(
        (s, name, 0.1, 0.9 - step * (s + 1) / 200) for step, name in steps for s in range(streams)
    )


def test_the_interval_is_students():
    (row,) = study(("s", "a", 0.1, accuracy) for accuracy in (0.7, 0.8, 0.9)).summary().itertuples()
    margin = 4.3027 * 0.1 / np.sqrt(3)
    assert (row.seeds, row.labels_used, row.ci_high) == (3, 100, 1)
    assert (row.accuracy, row.ci_low) == pytest.approx((0.8, 0.8 - margin), abs=1e-4)


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])


def test_a_clean_sweep_is_significant_on_enough_streams():
    ranking = ladder(7).ranking()
    assert ranking["rank"].tolist() == [1, 2, 3]
    assert ranking["friedman_p"][0] == pytest.approx(np.exp(-7))  # Chi-squared 14, 2 degrees.
    assert ranking["holm_p"][1:].tolist() == pytest.approx([3 * 2 / 2**7] * 2)
    assert ranking["verdict"].tolist() == ["best", "worse than the best", "worse than the best"]


def test_it_says_when_there_are_too_few_streams():
    assert set(ladder(6).ranking()["verdict"]) == {"too few streams to tell: 6 of the 7 needed"}


def test_equal_methods_are_not_told_apart():
    ranking = study((s, name, 0.1, 0.5 + s / 50) for name in "abc" for s in range(9)).ranking()
    assert ranking["rank"].tolist() == [2, 2, 2]
    assert set(ranking["verdict"][1:]) == {"not told apart from the best"}


def test_labels_needed_interpolates_and_never_extrapolates():
    curves = {"slow": (0.5, 0.6), "steady": (0.7, 0.9), "quick": (0.85, 0.9)}
    cells = [
        ("s", m, b, a) for m, pair in curves.items() for b, a in zip((0.1, 0.3), pair, strict=True)
    ]
    needed = study(cells).labels_needed(0.75)
    np.testing.assert_array_equal(needed["labels"], [np.nan, 150, 100])
    assert needed["or_fewer"].tolist() == [False, False, True]


def test_hochberg_steps_up():
    assert hochberg([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.04, 0.03, 0.04, 0.02])


@pytest.mark.parametrize("seed", range(8))
def test_wilcoxon_is_exact_with_ties_and_equal_scores(seed):
    gaps = np.random.default_rng(seed).integers(-2, 5, 9)
    ranks, signs = rankdata(abs(gaps[gaps != 0])), np.sign(gaps[gaps != 0])
    tossed = np.array(list(product([-1, 1], repeat=len(ranks)))) @ ranks
    expected = np.mean(abs(tossed) >= abs(signs @ ranks))
    assert wilcoxon(0.5 + gaps / 100, np.full(9, 0.5)) == pytest.approx(expected)
    assert wilcoxon(np.arange(6.0), np.zeros(6)) == 0.0625


def test_the_critical_difference_is_demsars():
    assert critical_difference(4, 14) == pytest.approx(1.25, abs=0.005)
    assert list(cliques([1, 1.5, 2.2, 2.4, 4], 1.25)) == [(0, 2), (1, 3)]


def test_a_control_lets_eight_streams_judge_fourteen_methods():
    many = ladder(8, "abcdefghijklmn")
    assert many.ranking()["verdict"][0].startswith("too few streams")
    ranking = many.ranking(control="B + nb")
    assert ranking["verdict"].tolist() == [
        *("better than the control", "control"),
        *["worse than the control"] * 12,
    ]
    assert ranking["hochberg_p"].dropna().tolist() == [2 / 2**8] * 13
    assert ranking.loc[2, ["wins", "losses", "gap"]].tolist() == [0, 8, pytest.approx(-0.0225)]
    assert "surely ahead of 6 of the others" in str(many.answers()[0])  # 7.01 ranks are needed.
    assert "is surely behind a + nb" in str(many.answers(control="b")[0])
    with pytest.raises(ValueError, match="control is 'nb': give one of 'a \\+ nb'"):
        many.ranking(control="nb")


def test_the_metric_decides_the_ranking():
    assert ladder(3).ranking(metric="g_mean")["strategy"].tolist() == ["c", "b", "a"]
    with pytest.raises(ValueError, match="metric is 'auc': give one of accuracy"):
        ladder(3).summary("auc")


def test_the_area_under_the_budget_curve_is_by_trapezoids():
    curves = {"early": (0.8, 0.8, 0.8), "late": (0.4, 0.8, 1.0)}
    cells = [("s", m, *p) for m, a in curves.items() for p in zip((0.1, 0.2, 0.5), a, strict=True)]
    found = study(cells, seeded=False)
    assert found.summary("aubc")["aubc"].tolist() == pytest.approx([0.8, (0.06 + 0.27) / 0.4])
    assert found.ranking()["strategy"][0] == "early"
    assert found.ranking(metric="aubc")["strategy"][0] == "late"
    assert found.ranking(metric="aubc_g_mean")["strategy"][0] == "early"
    with pytest.raises(ValueError, match="compare two or more"):
        found.ranking(0.1, metric="aubc")


def test_latex_has_the_winners_in_bold_and_names_as_text():
    cells = [
        ("a_1", "x", 0.9),
        ("a_1", r"[\y%]", 0.8),
        ("b&c", "x", 0.5),
        ("b&c", r"[\y%]", 0.50001),
    ]
    lines = study((s, m, 0.1, score) for s, m, score in cells).to_latex().splitlines()
    assert lines[3] == r"Method & a\_1 & b\&c & Mean & Rank \\"
    assert lines[5:7] == [
        r"x + nb & \textbf{90.0} & \textbf{50.0} & \textbf{70.0} & \textbf{1.50} \\",
        r"{[}\textbackslash{}y\%{]} + nb & 80.0 & \textbf{50.0} & 65.0 & \textbf{1.50} \\",
    ]
