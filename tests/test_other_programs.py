"""What we assume of MOA, CapyMOA and Java's launcher."""

import json
import textwrap

import pandas as pd
import pytest
from support import cli, output, payments, python, refusal, write_arff

import pyaclmoa as acl

FIRST, SECOND = payments(600, 1, 0.5), payments(400, 2, 0.5)


@pytest.fixture
def files(tmp_path):
    frames = {"a": FIRST.sort_values("y"), "b": SECOND.sort_values("y")}
    paths = [write_arff(frame, tmp_path / f"{name}.arff") for name, frame in frames.items()]
    return [f"(ArffFileStream -f ({path}))" for path in paths]


def test_a_filtered_stream_is_read_to_its_end(files):
    assert len(acl.read("moa:FilteredStream -s generators.SEAGenerator", limit=50).to_frame()) == 50
    noisy = acl.read(f"moa:FilteredStream -s {files[0]} -f (AddNoiseFilter -c 0)").to_frame()
    assert 0.9 < noisy["x0"].corr(FIRST.sort_values("y", ignore_index=True)["x0"]) < 1
    assert len(noisy) == 600


def test_a_drift_between_two_files_ends_with_the_second(files):
    rows = acl.read(f"moa:ConceptDriftStream -s {files[0]} -d {files[1]} -p 500 -w 1").to_frame()
    assert rows["x0"].is_unique
    assert set(SECOND["x0"]) <= set(rows["x0"])
    assert len(rows) in (899, 900)
    real = acl.read(f"moa:ConceptDriftRealStream -s {files[0]} -d {files[1]} -p 500 -w 1")
    assert 897 <= len(real.to_frame()) <= 900


def test_a_long_file_inside_a_stream_is_whole_or_said_to_be_cut(tmp_path):
    path = write_arff(pd.concat([FIRST] * 170), tmp_path / "long.arff")
    file = f"(ArffFileStream -f ({path}))"
    assert len(acl.read(f"moa:FilteredStream -s {file}").to_frame()) == 102_000
    with pytest.warns(UserWarning, match="cut at 100,000 rows"):
        acl.read(f"moa:ConceptDriftRealStream -s {file} -d generators.SEAGenerator")


def test_a_numpy_streams_labels_are_its_classes():
    code = """
        import numpy as np, pyaclmoa as acl
        from capymoa.stream import NumpyStream

        X = np.random.default_rng(0).normal(size=(300, 2))
        for low, high in [(-1, 1), (1, 2), (0, 1)]:
            y = np.where(X[:, 0] > 0, high, low)
            frame = acl.read(NumpyStream(X, y, target_type="categorical")).to_frame()
            assert frame["target"].tolist() == list(map(str, y))
    """
    output(python(textwrap.dedent(code)))


def test_a_learner_with_threads_of_its_own_lets_the_process_end():
    forest = ["--learner", "meta.AdaptiveRandomForest -j 2 -s 4", "--limit", 600]
    assert "accuracy" in output(cli("run", "demo", "--strategy", "rand-unc", *forest))


@pytest.mark.parametrize(
    "learner",
    [
        "meta.heros.Heros -p (ZetaPolicy -e 0)",  # Its exploration cannot be seeded.
        "meta.OnlineAccuracyUpdatedEnsemble -w 50",
    ],
)
def test_moas_strategies_teach_learners_that_moa_cannot_copy(learner):
    assert acl.evaluate("demo", "random", learner, 0.5, limit=2500).accuracy > 0.7
    with pytest.raises(ValueError, match="MOA cannot copy a learner that holds moa"):
        acl.evaluate("demo", "paced", acl.DDM(learner), limit=600)


def test_the_seed_reaches_learners_inside_a_list():
    learner = "meta.WeightedMajorityAlgorithm -l (meta.OzaBag -s 2,meta.OzaBag -s 3)"
    first, again, other = (
        acl.evaluate(FIRST, "full", learner, seed=s, keep_rows=True) for s in (2, 2, 3)
    )
    assert first.rows.equals(again.rows)
    assert not first.rows.equals(other.rows)


@pytest.mark.parametrize(
    "environment",
    [
        {"_JAVA_OPTIONS": "-XX:+UseG1GC"},
        {"JDK_JAVA_OPTIONS": "-XX:+UseSerialGC"},
        {"JAVA_TOOL_OPTIONS": "-Xmx24m"},
        {"CAPYMOA_JVM_ARGS": "-XX:+UseParallelGC -Xmn64m -Xmx32m"},
    ],
    ids=str,
)
def test_javas_own_variables_leave_the_output_clean(environment):
    printed = output(cli("run", "demo", "--limit", 600, "--json", env=environment))
    assert json.loads(printed)["rows_scored"] == 480
    assert output(cli("moa", "EvaluateACLStream -i 600", env=environment)).startswith("learning")


@pytest.mark.parametrize("slip", ["-Xmx16gb", "-Xmx16", "-XX:+Nothing", "Xmx16g"])
def test_a_mistyped_java_option_gets_one_line(slip):
    line = refusal(cli("run", "demo", env={"CAPYMOA_JVM_ARGS": slip}))
    assert line.startswith("error: Java cannot start (")
    assert line.endswith("correct CAPYMOA_JVM_ARGS.")
