import gzip
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyaclmoa.bridge.jvm import java_class
from pyaclmoa.streams import read, read_labelled

CASES = Path(__file__).parent / "arff-cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
HEADER = "@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute c {x,y}\n@data\n"
MIXED = """@relation mixed
@attribute note string
@attribute grade numeric
@attribute id string
@attribute seen date "yyyy-MM-dd HH:mm"
@attribute size numeric
@data
b,7,r1,'2020-07-01 12:00',1.5
a,3,r2,?,2.5,{4}
{0 b,3 '1970-01-01 00:01'}
c,?,r4,'2020-07-01 12:00',1.5
"""


def prepared(command):
    """The stream that MOA makes when the command is nested in a task's command line."""
    task = java_class("moa.tasks.WriteStreamToARFFFile")()
    task.getOptions().setViaCLIString(f"-s ({command})")
    stream = task.streamOption.getPreMaterializedObject()
    stream.prepareForUse()
    return stream


def moa_rows(command):
    stream = prepared(command)
    rows = []
    while stream.hasMoreInstances():
        instance = stream.nextInstance().getData()
        assert instance.weight() == 1 and instance.classIndex() == instance.numAttributes() - 1
        rows.append(list(instance.toDoubleArray()))
    return rows


@pytest.mark.parametrize("name", [name for name in EXPECTED if "rows" in EXPECTED[name]])
def test_good_files_give_their_rows(name, rows_of):
    case = EXPECTED[name]
    stream = read(CASES / name)
    rows = [
        [f"{cell:%Y-%m-%d}" if isinstance(cell, pd.Timestamp) else cell for cell in row]
        for row in rows_of(stream)
    ]
    assert rows == case["rows"]
    if "columns" in case:
        assert [column.name for column in stream.columns] == case["columns"]
    labelled = read_labelled(CASES / name, target=case.get("target"))
    np.testing.assert_array_equal(moa_rows(labelled.moa_command), next(labelled.blocks()))


@pytest.mark.parametrize("name", [name for name in EXPECTED if "rows" not in EXPECTED[name]])
def test_bad_files_name_their_line(name, refusal):
    assert f"{name}: line {EXPECTED[name]['error_at_line']}" in refusal(CASES / name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEADER + "1,,2,x\n", "line 6, column 'b': the cell is empty"),
        (HEADER + "1,2,'x\n", "line 6, column 'c': the quote"),
        (HEADER + "1,Infinity,x\n", "line 6, column 'b': 'Infinity' is not a finite number"),
        (HEADER + "1,1e999,x\n", "'1e999' is not a finite number"),
        (HEADER + "1,2d,x\n", "'2d' is not a finite number"),
        (HEADER + "1,2,x\n" * 999 + "1,2", "line 1005, column 'c': the row ends"),
        (HEADER + "{1 2,0 1}\n", "line 6: the sparse row has a wrong index"),
        (HEADER + "{3 1}\n", "line 6: the sparse row has a wrong index"),
        (HEADER, "the stream is empty"),
        (HEADER[:-9], "line 4: '@attribute c {x,' is not valid"),
        (HEADER.replace("x,y", "x,{y"), "is not valid (stray brace)"),
        (HEADER[:32], "ends before its @data line"),
        ("a,b\n1,2\n", "line 1: 'a,b' does not belong here"),
        (HEADER + "1" * 10_100_000, "line 6: the line is past the limit"),
        (HEADER.replace("b numeric", "b date yyyy-MM-dd") + "1,2020-02-30,x\n", "not a date"),
        (HEADER.replace("b numeric", "b date yyyy-MM") + "1,2020-02-03,x\n", "not a date"),
    ],
    ids=lambda text: text[-20:],
)
def test_mistakes_are_named(text, expected, write, refusal):
    assert expected in refusal(write(text, "table.arff"))


def test_numbers_are_exact(write):
    chance = random.Random(1)
    texts = [
        f"{chance.uniform(-1, 1) * 10 ** chance.randint(-6, 16):.{chance.randint(0, 18)}{form}}"
        for form in "ffeg" * 2000
    ]
    path = write("@relation r\n@attribute a real\n@data\n" + "\n".join(texts), "numbers.arff")
    assert read(path).to_frame()["a"].tolist() == [float(text) for text in texts]


def test_strings_dates_and_a_numeric_class(write):
    stream = read_labelled(write(MIXED, "mixed.arff"), target="grade", ignore=["id"])
    assert [(column.name, column.categories) for column in stream.columns] == [
        ("note", ("b", "a", "c")),
        ("seen", ()),
        ("size", ()),
        ("grade", (7, 3, 0)),
    ]
    noon, nan = 1593604800000, np.nan
    expected = [[0, noon, 1.5, 0], [1, nan, 2.5, 1], [0, 60000, 0, 2], [2, noon, 1.5, nan]]
    np.testing.assert_array_equal(next(stream.blocks()), expected)


@pytest.mark.parametrize("name", ["plain.arff", "it's (1) -x.ARFF", "é  日本.arff", "a(b).arff"])
def test_moa_command_gives_the_same_rows(name, write):
    path = write(MIXED.replace("b,7", "é,7").encode("cp1252"), name)
    options = {"target": "grade", "ignore": "id", "nominal": "size", "limit": 3}
    stream = read_labelled(path, encoding="cp1252", **options)
    assert stream.columns[0].categories == ("é", "a", "b")
    np.testing.assert_array_equal(moa_rows(stream.moa_command), next(stream.blocks()))


def test_no_moa_command_for_a_path_that_would_break_it(write, rows_of):
    stream = read_labelled(write(HEADER + "1,2,y\n", "1) first.arff"))
    assert stream.moa_command is None and rows_of(stream) == [[1, 2, "y"]]


def test_moa_can_copy_and_restart_the_stream():
    stream = prepared(read_labelled(CASES / "plain.arff").moa_command)
    stream.nextInstance()
    for each in (stream.copy(), stream):
        each.restart()
        assert list(each.nextInstance().getData().toDoubleArray()) == [1, 2, 0]


def test_a_continuous_class_is_refused_in_python_and_in_moa(write, refusal):
    rows = "".join(f"1,2,{number / 7}\n" for number in range(50))
    path = write(HEADER.replace("{x,y}", "real") + rows, "regression.arff")
    assert "looks continuous" in refusal(path)
    with pytest.raises(Exception, match="looks continuous"):
        prepared(f"ArffStream -f ({path})")


def test_repeated_names_are_numbered(write):
    stream = read(write(HEADER.replace(" b ", " c ") + "1,2,x\n", "table.arff"))
    assert [column.name for column in stream.columns] == ["a", "c#2", "c#3"]


def test_gzip(write, refusal):
    packed = gzip.compress((HEADER + "".join(f"{n},2,y\n" for n in range(60_000))).encode())
    stream = read_labelled(write(packed, "table.arff.gz"))
    assert stream.name == "table" and stream.n_rows is None
    assert stream.to_frame()["a"].tolist() == list(range(60_000))
    assert "cut off" in refusal(write(packed[:-2000], "cut.arff.gz"))


def test_rows_are_estimated_from_the_size(write):
    stream = read(write(HEADER + "1.25,2.5,x\n" * 50_000, "table.arff"))
    assert stream.estimated_rows == pytest.approx(50_000, rel=0.02)


def test_a_bare_process_needs_no_locale_no_time_zone_and_no_pandas(write):
    path = write(MIXED.replace("b,7", "日本,7"), "é.arff")
    script = """
import sys
from pyaclmoa.streams import read, read_labelled
stream = read(sys.argv[1])
next(read_labelled("demo").blocks())
print(ascii(stream.columns[0].categories[0]), next(stream.blocks())[0, 3])
print({"pandas", "pyarrow"} & sys.modules.keys())
"""
    bare = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "TZ": "America/New_York"}
    printed = subprocess.check_output([sys.executable, "-c", script, path], env=bare, text=True)
    assert printed.split() == [ascii("日本"), "1593604800000.0", "set()"]
