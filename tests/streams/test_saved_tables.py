"""Workbooks, JSON lines, zips and Parquet files give what the same table gives as CSV."""

import gzip
import io
import json
from contextlib import nullcontext
from datetime import date, datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pyarrow as pa
import pytest
from openpyxl import Workbook
from pyarrow import parquet

from pyaclmoa import ActiveLearner
from pyaclmoa.bridge.jvm import java_class, java_errors
from pyaclmoa.streams import read, read_labelled
from pyaclmoa.streams.formats import archive
from pyaclmoa.streams.reading import MAX_CELL

NAMES = ["day", "size", "city", "class"]
CELLS = [
    [date(2024, 1, 31), 1.234, "Zürich", "a"],
    [datetime(2024, 2, 1, 13, 5), None, 7, "b"],
    ["2024-02-02", "2,5", "7", "a"],
    *([None, None, city, "b"] for city in ["Oslo", "Rome"]),
]
ROWS = [
    [datetime(2024, 1, 31), 1.234, "Zürich", "a"],
    [datetime(2024, 2, 1, 13, 5), None, "7", "b"],
    [datetime(2024, 2, 2), 2.5, "7", "a"],
    *([None, None, city, "b"] for city in ["Oslo", "Rome"]),
]
CSV = "day;size;city;class\n2024-01-31;1,234;Zürich;a\n2024-02-01 13:05;;7;b\n2024-02-02;2,5;7;a\n"
CSV += ";;Oslo;b\n;;Rome;b\n"


def workbook(*sheets):
    book, data = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def json_lines(names, rows):
    objects = ({k: v for k, v in zip(names, row, strict=True) if v is not None} for row in rows)
    return "\n\n".join(json.dumps(each, default=str) for each in objects)


def zipped(files):
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return data.getvalue()


FILES = {
    "workbook": workbook([NAMES, *CELLS]),
    "title and margin": workbook(
        [["Notes"], ["none"]], [[], *([None, None, *row] for row in [["Sales"], [], NAMES, *CELLS])]
    ),
    "json lines": json_lines(NAMES, CELLS),
    "gzipped json lines": gzip.compress(json_lines(NAMES, CELLS).encode(), mtime=0),
    "zip": zipped({"in/table": CSV, "in/": "", "__MACOSX/._table": "x", ".DS_Store": "x"}),
    "zip with a read-me": zipped({"README.txt": "Sales", "table.csv": CSV}),
    "zipped workbook": zipped({"table.xlsx": workbook([NAMES, *CELLS])}),
}


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("form", FILES)
def test_every_form_gives_the_same_rows(form, write, rows_of):
    stream = read_labelled(path := write(FILES[form], "table"))
    assert [column.name for column in stream.columns] == NAMES
    assert rows_of(stream) == ROWS
    assert rows_of(read(path, limit=1, decimal=",")) == ROWS[:1]


REFUSALS = {
    "row 7, column 'size': '#DIV/0!' is not": workbook([NAMES, *CELLS, [None, "#DIV/0!"]]),
    "line 7 looks like a total": workbook([NAMES, *CELLS, ["Total", 3.7]]),
    "line 7, column 5: 'stray' follows 'class'": workbook([NAMES, *CELLS, [*CELLS[0], "stray"]]),
    "limit of 20,000,000 cells": workbook([NAMES, *[[]] * 2000, {"XFD": 1}]),
    "the file is empty": workbook(),
    "the workbook cannot be read": b"\xd0\xcf\x11\xe0rest",
    "line 2 is not a JSON object": '{"a": 1, "b": 2}\n{"a": 1, "b"',
    "line 1 is not a JSON object": '[{"a": 1, "b": 2}]',
    "column 'a' holds lists": '{"a": {"x": 1}, "b": 2}',
    "holds 2 tables, not one ['a.csv', 'b.csv']": zipped({"a.csv": CSV, "b.csv": CSV}),
    "holds another zip": zipped({"a.zip": zipped({"a.csv": CSV})}),
    "cannot be unpacked": zipped({"a.csv": CSV})[:-30],
}


@pytest.mark.parametrize("expected", REFUSALS)
def test_mistakes_are_named(expected, write, refusal):
    assert expected in refusal(write(REFUSALS[expected]))


@pytest.mark.parametrize(
    ("limit", "form"),
    [("MAX_UNPACKED", "zip"), ("MAX_WORKBOOK", "workbook"), ("MAX_WORKBOOK", "zipped workbook")],
)
def test_the_unpacked_size_has_a_limit(limit, form, write, refusal, monkeypatch):
    monkeypatch.setattr(archive, limit, 50)
    assert "bytes unpacked are past the limit of 50" in refusal(write(FILES[form]))


def test_a_second_table_in_a_workbook_gets_a_note(write, rows_of):
    with pytest.warns(UserWarning, match="Of 2 sheets, only 'Sheet1' is read"):
        assert rows_of(read(write(workbook([NAMES, *CELLS], [["p", "q"], [1, 2]])))) == ROWS


def test_parquet_keeps_whole_number_categories_and_repeated_names(tmp_path, rows_of):
    frame = pd.DataFrame({"zip": pd.Categorical([7, None, 3]), "n": [1, 2, 3]})
    frame.to_parquet(path := tmp_path / "table.parquet")
    assert read(path).fingerprint() == read(frame).fingerprint()
    parquet.write_table(pa.table([[1], ["p"], [3]], names=["x", "y", "x"]), path)
    assert [column.name for column in read(path).columns] == ["x#1", "y", "x#3"]
    assert rows_of(read(path, ignore="x#1")) == [["p", 3]]


def test_missing_words_hold_in_arff(write, rows_of):
    path = write("@relation r\n@attribute Y {0,1}\n@attribute a real\n@data\n0,0\n1,2\n", "t.arff")
    assert rows_of(read_labelled(path, target="y", missing=[0])) == [[None, "0"], [2, "1"]]


@pytest.mark.parametrize(
    ("labels", "refused"),
    [
        ([n % 300 * 50 for n in range(3000)], True),
        ([n % 30 / 4 for n in range(300)], True),
        ([n / 4 for n in range(15)], True),
        (range(50), True),
        ([n % 300 for n in range(3000)], False),
        ([n % 10 / 4 for n in range(300)], False),
    ],
    ids=["prices", "fractions", "few fractions", "ids", "codes", "grades"],
)
def test_moa_and_python_refuse_the_same_classes(labels, refused, write):
    rows = "".join(f"1,{label}\n" for label in labels)
    path = write("@relation r\n@attribute a real\n@attribute y real\n@data\n" + rows, "t.arff")
    stream = java_class("moa.streams.ArffStream")()
    stream.arffFileOption.setValue(str(path))
    for opening in (stream.prepareForUse, lambda: read_labelled(path)):
        expected = pytest.raises(ValueError, match="looks continuous") if refused else nullcontext()
        with expected, java_errors():
            opening()


@pytest.mark.parametrize(
    "save",
    [lambda names, rows: workbook([names, *rows]), json_lines],
    ids=["workbook", "json lines"],
)
def test_a_project_asks_and_is_taught_in_these_forms(save, write, tmp_path):
    with ActiveLearner(tmp_path / "project.db") as learner:
        sheet = learner.observe(write(save(NAMES[:3], [row[:3] for row in CELLS]))).requests
        sheet = sheet.reset_index().assign(label=[1, None, 0, None, None]).astype(object)
        rows = sheet.where(sheet.notna(), None).to_numpy().tolist()
        learner.teach(write(zipped({"sheet": save(list(sheet), rows)})))
        assert list(map(int, learner.labels["label"])) == [1, 0]
        assert len(learner.pending) == 3


def test_a_sheet_with_its_accents_apart_and_a_total_is_still_taken(write, tmp_path):
    with ActiveLearner(tmp_path / "project.db") as learner:
        learner.observe(write("city,size\nZürich,1\nOslo,2\n"))
        rows = "0,Zu\N{COMBINING DIAERESIS}rich,1,a\n1,Oslo,2,b\nTotal,,3,\n"
        learner.teach(write("request_id,city,size,label\n" + rows))
        assert learner.labels["label"].tolist() == ["a", "b"]


def test_a_serial_number_is_not_taken_for_a_known_column_s_date(write, tmp_path):
    with ActiveLearner(tmp_path / "project.db") as learner:
        learner.observe(write(CSV), ignore="class")
        with pytest.raises(ValueError, match="'45292' is not a date"):
            learner.observe(write(workbook([NAMES, [45292, 1, "Oslo", "a"]])))


def test_a_project_remembers_missing_words_and_matches_names_in_any_case(write, tmp_path):
    with ActiveLearner(tmp_path / "project.db") as learner:
        learner.observe(write("load,shop\n-999,-\n1.5,North\n"), missing=["-", "-999"])
    with ActiveLearner(tmp_path / "project.db") as learner:
        learner.observe(write("LOAD,Shop\n-,South\n-999.0,-\n"))
        assert learner.pending["shop"].isna().tolist() == [True, False, False, True]
        assert pd.to_numeric(learner.pending["load"], "coerce").max() == 1.5
        with pytest.raises(ValueError, match="limit of 1,000,000 characters"):
            learner.observe({"load": 1, "shop": "North", "note": "x" * (MAX_CELL + 1)}, show="note")
