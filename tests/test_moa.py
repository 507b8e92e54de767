"""The same numbers from Python, from MOA's command line and from MOA's own task."""

from pathlib import Path

import pytest
from support import cli, csv_rows, drifting_frame, output, refusal, run, write_arff

import pyaclmoa as acl
from pyaclmoa.bridge import runtime
from pyaclmoa.bridge.jvm import java_class

ACCURACY, LABELS = "classifications correct (percent)", "Abs Number of Label Acquisitions"
RELEASED_MOA = Path(__file__).parents[1] / "java/target/moa.classpath"


@pytest.fixture(scope="module")
def arff(tmp_path_factory):
    return write_arff(drifting_frame(3000), tmp_path_factory.mktemp("my data") / "drift.arff")


def last_row(task):
    tasks = java_class("moa.tasks.meta.MetaMainTask")
    made = java_class("moa.options.ClassOption").cliStringToObject(task, tasks, None)
    made.prepareForUse()
    return {
        name: float(value)
        for name, value in csv_rows(str(made.doTask()))[-1].items()
        if value != "?"
    }


@pytest.mark.parametrize(
    ("strategy", "learner", "warmup"),
    [
        ("random", "ALRandom -b (FixedBM -b 0.2)", 0),
        ("fixed-unc", "ALUncertainty -b 0.2 -n 500 -d FixedUncertainty", 500),
        ("var-unc", "ALUncertainty -b 0.2 -n 500 -d VarUncertainty", 500),
        ("rand-unc", "ALUncertainty -b 0.2 -n 500 -d RandVarUncertainty", 500),
        ("sel-sampling", "ALUncertainty -b 0.2 -n 500 -d SelSampling", 500),
    ],
)
@pytest.mark.parametrize("base", ["drift.SingleClassifierDrift", "meta.AdaptiveRandomForest -s 3"])
def test_the_baselines_equal_moas_own_runs(arff, strategy, learner, warmup, base):
    window = f"ALWindowClassificationPerformanceEvaluator -w {3000 - warmup}"
    stock = last_row(
        f"ALPrequentialEvaluationTask -l ({learner} -l ({base})) -e ({window}) "
        f"-s (ArffFileStream -f ({arff}))"
    )
    ours = acl.evaluate(arff, strategy, base, 0.2, warmup=warmup)
    assert ours.labels_used == stock[LABELS] > 0
    assert 100 * ours.accuracy == pytest.approx(stock[ACCURACY])


@pytest.mark.parametrize("strategy", ["aclstream", "paced", "mvc", "full", "random", "rand-unc"])
def test_the_moa_command_repeats_the_run(arff, strategy):
    result = acl.evaluate(arff, strategy, "rolling", 0.07, 3, warmup=200, limit=2500, ignore="z")
    repeated = last_row(result.moa_command)
    assert (repeated[ACCURACY], repeated[LABELS]) == (100 * result.accuracy, result.labels_used)


@pytest.mark.parametrize("order", [True, False])
def test_the_moa_command_repeats_a_run_in_rounds(arff, order):
    # The stream ends on an entry of the curve, in the middle of a round.
    result = acl.evaluate(arff, learner=acl.Rolling(order), round_size=300, limit=2500)
    repeated = last_row(result.moa_command)
    assert (repeated[ACCURACY], repeated[LABELS]) == (100 * result.accuracy, 200)


@pytest.mark.parametrize("moa", ["capymoa's", "released"])
def test_the_shipped_jar_runs_in_dotask(arff, moa):
    if moa == "released" and not RELEASED_MOA.exists():
        pytest.skip("Maven has not fetched MOA 2024.07.0: run scripts/test")
    jars = RELEASED_MOA.read_text() if moa == "released" else runtime.moa_jar()
    java = [runtime.find_java().executable, "-cp", f"{output(cli('jar')).strip()}:{jars}"]
    for strategy, learner in [("aclstream", "ddm-nb"), ("paced", "rolling"), ("mvc", "j48")]:
        result = acl.evaluate(arff, strategy, learner)
        printed = output(run(*java, "moa.DoTask", result.moa_command, "-S"))
        assert float(csv_rows(printed)[-1][ACCURACY]) == 100 * result.accuracy


def test_the_moa_command_line_prints_results_and_fails_properly():
    result = acl.evaluate("demo", "paced", limit=1500, label_delay=20)
    assert (
        float(csv_rows(output(cli("moa", result.moa_command)))[-1][ACCURACY])
        == 100 * result.accuracy
    )
    printed = output(cli("moa", "EvaluatePrequential -l meta.RollingEnsemble -i 300 -f 300"))
    assert csv_rows(printed)[-1]["classified instances"] == "300.0"
    assert "Class not found: Nothing" in refusal(cli("moa", "EvaluateACLStream -l Nothing"))
