import gc
import pickle
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, repeat

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pyaclmoa.bridge.jvm import java_class
from pyaclmoa.streams import Column, read, read_labelled

SEA = "moa:generators.SEAGenerator -f 2"
FRAME = pd.DataFrame({"y": [True, False, True], "a": [0.5, 1.5, 2.5], "id": ["p", "q", "r"]})


def array(stream):
    return np.concatenate(list(stream.blocks()))


def test_the_class_moves_last_and_keeps_its_values():
    stream = read_labelled(FRAME, target="y", ignore=["id"], limit=2)
    assert stream.columns == (Column("a", "numeric"), Column("y", "nominal", (True, False)))
    assert type(stream.columns[1].categories[0]) is bool
    assert array(stream).tolist() == [[0.5, 0], [1.5, 1]]
    assert (stream.n_rows, stream.limit, stream.moa_command) == (2, 2, None)
    assert [column.name for column in read(FRAME, target="y").columns] == ["y", "a", "id"]


@pytest.mark.parametrize("features", [np.array, np.asfortranarray, list, sparse.csr_array])
@pytest.mark.parametrize("labels", [list, np.array, pd.DataFrame, lambda y: pd.Series(y, [9, 8])])
def test_arrays(features, labels):
    stream = read_labelled((features([[1, 2], [3, 4]]), labels([7, 5])))
    assert array(stream).tolist() == [[1, 2, 0], [3, 4, 1]]
    assert stream.columns[-1].categories == (7, 5)


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ((np.ones((3, 2)), [0, 1]), {}, "give one label for each row"),
        ((np.array([[1], [np.inf]]), [0, 1]), {}, "row 1, column 'x0': 'inf' is infinite"),
        (np.ones((2, 2, 2)), {}, "do not make a table"),
        (FRAME[:0], {}, "the stream is empty"),
        (FRAME.assign(a=[[1], [2], [3]]), {}, "column 'a' holds lists"),
        (FRAME, {"target": "y", "ignore": "y"}, "is ignored"),
        (FRAME, {"ignore": ["y", "a"]}, "at least one more"),
        (FRAME, {"limit": 0}, "limit is 0"),
        (FRAME, {"encoding": "utf-9"}, "'utf-9' is unknown"),
        ([FRAME, FRAME.drop(columns="a")], {}, "frames 1 and 2 differ in the columns 'a'"),
        (iter([]), {}, "the iterator is empty"),
        (iter([{"a": 1}]), {}, "yield DataFrames"),
        (42, {}, "cannot be made from the type int"),
        ("moa:generators.Nothing", {}, "MOA cannot make 'generators.Nothing'"),
        ("moa:generators.SEAGenerator -z 1", {}, "Unknown option: -z"),
        ("moa:generators.HyperplaneGeneratorForRegression", {"limit": 99}, "looks continuous"),
    ],
)
def test_mistakes_are_named(source, options, expected, refusal):
    assert expected in refusal(source, **options)


def test_an_endless_iterator_stops_at_the_limit_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    stream = read(repeat(FRAME), limit=7)
    for _ in range(2):
        assert stream.to_frame()["a"].tolist() == [0.5, 1.5, 2.5] * 2 + [0.5]
    assert len(list(tmp_path.iterdir())) == 1
    del stream
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_frames_match_columns_by_name():
    assert array(read([FRAME, FRAME.iloc[:, ::-1]])).tolist() == array(read(FRAME)).tolist() * 2


def test_parquet_leaves_out_the_index_and_keeps_the_order_of_categories(tmp_path):
    frame = FRAME.astype({"id": pd.CategoricalDtype(["r", "q", "p", "unused"])})
    frame.set_axis([5, 1, 9]).to_parquet(tmp_path / "table.parquet")
    assert read(tmp_path / "table.parquet").columns == read(frame).columns


def test_a_generator_gives_moa_s_own_rows():
    generator = java_class("moa.streams.generators.SEAGenerator")()
    generator.functionOption.setValue(2)
    generator.prepareForUse()
    expected = np.array([generator.nextInstance().getData().toDoubleArray() for _ in range(50)])
    stream = read_labelled(SEA)
    assert (stream.n_rows, stream.limit, stream.moa_command) == (100_000, 100_000, SEA[4:])
    np.testing.assert_array_equal(array(stream)[:50], expected)
    narrow = read_labelled(SEA, ignore="attrib1", limit=50)
    np.testing.assert_array_equal(array(narrow), expected[:, 1:])
    assert narrow.moa_command is None


def test_demo_drifts():
    from sklearn.naive_bayes import GaussianNB

    concepts = np.split(array(read_labelled("demo")), 4)
    for before, after in pairwise(concepts):
        model = GaussianNB().fit(before[:, :-1], before[:, -1])
        own, next_one = (model.score(rows[:, :-1], rows[:, -1]) for rows in (before, after))
        assert own > 0.8 and next_one < own - 0.15


@pytest.mark.parametrize("source", [SEA, (np.arange(200_000.0), np.arange(200_000) % 2)])
def test_blocks_belong_to_the_caller_in_any_thread(source):
    def spoil(stream):
        blocks = list(stream.blocks())
        assert len(blocks) > 1
        rows = np.concatenate(blocks)
        for block in blocks:
            assert block.flags.c_contiguous and block.dtype == float and block.nbytes <= 1 << 20
            block[:] = -1
        return rows

    stream = read_labelled(source)
    held = pickle.loads(pickle.dumps(stream.in_memory()))
    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(spoil, [stream, stream, held, held, held, stream])
    assert all(np.array_equal(first, rows) for rows in others)
    assert read_labelled(held).moa_command == stream.moa_command


def test_an_abandoned_stream_leaves_no_thread():
    def readers():
        return [each for each in threading.enumerate() if each.name.startswith("pyaclmoa-reader")]

    blocks = read(SEA, limit=10**12).blocks()
    next(blocks)
    assert readers()
    del blocks
    assert not readers()


def test_the_fingerprint_follows_the_content():
    changed = [
        FRAME,
        FRAME[:2],
        FRAME.assign(a=[0.5, 1.5, np.nextafter(2.5, 3)]),
        FRAME.assign(id=["p", "q", "s"]),
        FRAME.rename(columns={"a": "b"}),
    ]
    assert len({read(frame).fingerprint() for frame in changed}) == len(changed)
    assert read([FRAME[:1], FRAME[1:]]).fingerprint() == read(FRAME).fingerprint()


def test_capymoa_streams(write):
    path = write("@relation r\n@attribute c {x,y}\n@attribute a real\n@data\ny,2\nx,3\n", "t.arff")
    script = """
import sys
import numpy as np
from capymoa.stream import ARFFStream, NumpyStream
from capymoa.stream.drift import AbruptDrift, DriftStream
from capymoa.stream.generator import SEA
from pyaclmoa.streams import read_labelled

def rows(source, limit=None):
    return np.concatenate(list(read_labelled(source, limit=limit).blocks())).tolist()

assert rows(ARFFStream(sys.argv[1], class_index=0)) == [[2, 1], [3, 0]]
assert rows(NumpyStream(np.array([[2.0], [3.0]]), np.array([1, 0]))) == [[2, 1], [3, 0]]
for stream in SEA(function=3), DriftStream(stream=[SEA(1), AbruptDrift(40), SEA(function=3)]):
    expected = [[*each.x, each.y_index] for _, each in zip(range(80), stream)]
    assert rows(stream, 80) == expected
"""
    subprocess.run([sys.executable, "-c", script, path], check=True)
