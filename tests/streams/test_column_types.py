"""Each rule holds for a CSV file and for a DataFrame of the same text."""

from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from pyaclmoa.streams import read, read_labelled
from pyaclmoa.streams.columns.schema import Field
from pyaclmoa.streams.reading import Reading
from pyaclmoa.streams.sources import open_table
from pyaclmoa.streams.typed import type_table


@pytest.fixture(params=["file", "frame"])
def table(request, tmp_path):
    def table(**columns):
        frame = pd.DataFrame({"row": 0, **columns})
        if request.param == "frame":
            return frame
        frame.to_csv(tmp_path / "table.csv", index=False)
        return tmp_path / "table.csv"

    return table


@pytest.fixture
def values(table, rows_of):
    """What a column of these cells is read as."""
    return lambda cells, **options: [
        row[1] for row in rows_of(read(table(x=cells, z=0), **options))
    ]


@pytest.mark.parametrize("reader", [read, read_labelled])
def test_labels_stay_as_typed(reader, table, rows_of):
    labels = ["None", "NA", "007", "7", "1.1", "1.10"]
    stream = reader(table(y=[*labels, "", "?"]))
    assert stream.columns[-1].categories == tuple(labels)
    assert [row[-1] for row in rows_of(stream)] == [*labels, None, None]


def test_a_stream_read_without_a_class_can_get_one(table):
    stream = read(table(y=["1", "NA", "01"], x=[0.5, 1.5, 2.5]), ignore="row")
    assert stream.columns[0].kind == "numeric"
    assert read_labelled(stream, target="y").columns[1].categories == ("1", "NA", "01")


def test_missing_numbers(values):
    marks = ["", " ", "?", "NA", "NaN", "nan", "None", "null", "#N/A", None, pd.NA]
    assert values([*marks, "1.5"]) == [None] * len(marks) + [1.5]


def test_none_and_na_are_ordinary_categories(values):
    assert values(["EU", "NA", "None", "?"]) == ["EU", "NA", "None", None]


def test_late_values_decide_too(values):
    assert values(["1"] * 300_000 + ["1.5"])[-2:] == [1, 1.5]
    assert values([None] * 40_000 + ["red"])[-2:] == [None, "red"]


@pytest.mark.parametrize(
    "cells",
    [
        ["oops", "1", "2"],
        ["0", "1"] * 200 + ["1x"],
        ["-"] * 20 + ["1.5", "2.5"],
        ["unknown"] * 200 + ["1.5", "2.5"],
        ["12%", "13%"],
        ["$5.00", "$6.50"],
        [f"{weight} kg" for weight in range(30)],
        ["2024-01-31", "2024-02-30"],
        ["31/01/2024", "30/02/2024"],
        ["10:00-11:00", "11:00-12:00"],
    ],
    ids=lambda cells: cells[-1],
)
def test_a_spoilt_measure_becomes_categories_only_when_asked(cells, table, values, refusal):
    assert "--nominal 'x'" in refusal(table(x=cells, z=0), read)
    assert values(cells, nominal=["x"]) == cells


@pytest.mark.parametrize(
    "cells",
    [["A", "B", "1"], ["10-19", "20-29"], ["10.0.0.1", "192.168.100.5"], ["Market 2024", "May"]],
)
def test_categories_that_resemble_numbers_or_dates(cells, values):
    assert values(cells) == cells


def test_ambiguous_numbers_need_evidence_or_the_option(table, values, refusal, write):
    assert "'1,234' can be read in two ways" in refusal(table(x=["1,234", "5"]), read)
    assert values(["1,234", "5"], decimal=",") == [1.234, 5]
    assert values(["1,234", "5"], decimal=".") == [1234, 5]
    assert values(["1,234", "0,5"]) == [1.234, 0.5]
    assert values(["1.234", "5"]) == [1.234, 5]
    assert read(table(x=["1,234"], z=["0.5"])).to_frame()["x"].item() == 1234
    assert "--decimal" in refusal(write("x;z\n1.234;5\n"), read)
    assert read(write("x;z\n1.234;0,5\n")).to_frame()["x"].item() == 1234


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        *[
            (text, "2024-01-31")
            for text in [
                *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31-Jan-24"),
                *("31 January 2024", "JAN 31st, 2024", "Wed, 31 Jan 2024", "1/31/2024 12:00 AM"),
            ]
        ],
        ("2024-01", "2024-01-01"),
        ("01/31/2024 13:05", "2024-01-31 13:05"),
        ("2024-01-31 13:05", "2024-01-31 13:05"),
        ("1/31/2024 1:05:09 pm", "2024-01-31 13:05:09"),
        ("2024-01-31T13:05:09.25Z", "2024-01-31 13:05:09.250"),
        ("2024-01-31T13:05:09-03:30", "2024-01-31 16:35:09"),
        ("1969-12-31 23:59:59.9999", "1969-12-31 23:59:59.999"),
        ("13:05", "1970-01-01 13:05"),
    ],
)
def test_dates(text, moment, values):
    assert values([text]) == [pd.Timestamp(moment)]
    assert values([text, "NA"]) == [pd.Timestamp(moment), None]


def test_ambiguous_dates_need_evidence_or_the_option(table, values, refusal):
    assert "--day-first or --month-first" in refusal(table(x=["01/01/2024", "01/02/2024"]), read)
    assert values(["01/02/2024"], day_first=True) == [datetime(2024, 2, 1)]
    assert values(["01/02/2024"], day_first=False) == [datetime(2024, 1, 2)]
    assert values(["01/02/2024", "13/02/2024"])[0] == datetime(2024, 2, 1)
    assert "order of day and month" in refusal(table(x=["13/02/2024", "02/13/2024"]), read)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (np.arange(300) % 30 / 7, "looks continuous"),
        (np.arange(3000) % 300 * 50, "looks continuous"),
        (np.arange(300), "like an id"),
        ([f"user{n}" for n in range(300)], "like an id"),
        (["2024-01-31", "2024-02-01"], "holds dates"),
        (["spam", "ham", "Spam"], "both 'spam' and 'Spam'"),
    ],
    ids=["fractions", "prices", "numbers", "names", "dates", "slip"],
)
def test_a_doubtful_class_is_taken_only_when_asked(labels, expected, table, refusal):
    message = refusal(table(y=labels))
    assert expected in message and "--nominal 'y'" in message
    assert len(read_labelled(table(y=labels), nominal="y").columns[-1].categories) == len({*labels})


def test_a_constant_last_column_is_the_class_only_when_named(table, refusal):
    source = table(y=["spam", "ham", "spam"], remarks=["checked"] * 3)
    assert "'remarks', holds only 'checked'" in refusal(source)
    assert read_labelled(source, target="y").columns[-1].categories == ("spam", "ham")
    assert read_labelled(source, target="remarks").columns[-1].categories == ("checked",)


def test_many_classes_are_fine_up_to_the_limit(table, refusal):
    assert len(read_labelled(table(y=np.arange(5000) % 1000)).columns[-1].categories) == 1000
    assert "limit of 10,000 classes" in refusal(table(y=np.arange(10_001)), nominal="y")
    assert "holds no label" in refusal(table(y=[None, None]))


@pytest.mark.parametrize("option", ["target", "ignore", "nominal"])
def test_a_wrong_column_lists_the_columns(option, table, refusal):
    message = refusal(table(y=["a"]), **{option: "z"})
    assert f"--{option} 'z' is not a column: choose from 'row', 'y'" in message


def test_options_name_columns_in_any_case_unless_that_fits_two(table, refusal):
    source = table(KIND=["a", "b"], Zip=[1, 2], ab=0, AB=1)
    stream = read_labelled(source, target="kind", nominal="zip", ignore=["ROW", "ab"])
    kinds = [(column.name, column.kind) for column in stream.columns]
    assert kinds == [("Zip", "nominal"), ("AB", "numeric"), ("KIND", "nominal")]
    assert "'Ab' is not a column" in refusal(source, target="Ab")


@pytest.mark.parametrize(
    "cells",
    [
        [f"ZX-{n}" if n % 4 == 0 else str(30_000 + n) for n in range(40)],
        ["1", "2", "3", "many"] * 10,
        ["2"] * 100 + ["3"] * 100 + ["5more"] * 100,
        ["none-yet"] * 60 + ["1", "2"] * 50,
    ],
    ids=["vouchers", "rooms", "sorted", "words first"],
)
def test_codes_are_categories_with_one_note(cells, values):
    with pytest.warns(UserWarning, match="whole numbers of 'x', so they are read as cat") as notes:
        assert values(cells) == cells
    assert len(notes) == 1


@pytest.mark.parametrize("word", ["-", "Infinity", "#DIV/0!", "unknown"])
def test_a_word_for_no_value_keeps_a_column_numeric(word, table, values, refusal):
    cells = [word if n % 4 == 0 else str(n) for n in range(40)]
    assert "--missing" in refusal(table(x=cells, z=0), read)
    assert values(cells, missing=[word]) == [None if n % 4 == 0 else n for n in range(40)]


def test_missing_words_hold_in_every_column_but_the_class(table, rows_of):
    source = table(
        x=[-999.0, np.inf, 1.5], day=["-", "2024-01-31", ""], c=["-", "p", "-"], y=["-", "+", "-"]
    )
    assert rows_of(read_labelled(source, ignore="row", missing=["-", -999, "inf"])) == [
        [None, None, None, "-"],
        [None, datetime(2024, 1, 31), "p", "+"],
        [1.5, None, None, "-"],
    ]


def test_pandas_types(rows_of):
    noon = pd.Timestamp("2024-01-31 12:00")
    cases = {
        "Int64": (pd.array([1, None], "Int64"), 1),
        "float32": (np.array([0.5, np.nan], "float32"), 0.5),
        "arrow": (pd.array([0.5, None], "float64[pyarrow]"), 0.5),
        "decimal": ([Decimal("0.1"), None], 0.1),
        "boolean": (pd.array([True, None], "boolean"), True),
        "string": (pd.array(["a", None], "string"), "a"),
        "categorical": (pd.Categorical([3, None], [5, 3]), 3),
        "datetime": ([noon, None], noon),
        "zoned": ([noon.tz_localize("UTC").tz_convert("Asia/Tokyo"), None], noon),
        "arrow time": (pd.array([noon, None], "timestamp[us][pyarrow]"), noon),
        "date": ([date(2024, 1, 31), None], noon.normalize()),
        "duration": ([pd.Timedelta(seconds=2), None], 2000),
    }
    stream = read(pd.DataFrame({name: cells for name, (cells, _) in cases.items()}))
    assert rows_of(stream) == [[first for _, first in cases.values()], [None] * len(cases)]
    nominal = {column.name: column.categories for column in stream.columns if column.categories}
    assert nominal == {"boolean": (True,), "string": ("a",), "categorical": (5, 3)}


def test_known_columns_keep_their_kind_and_spelling(table):
    known = {
        "id": Field("id", kind="nominal"),
        "x": Field("x", kind="numeric", spelling=",", missing=("-",)),
        "day": Field("day", kind="date", spelling=True),
    }
    source = table(id=["007", "7"], x=["1.234", "-"], day=["02/01/1970", ""], spoilt=["1", "x"])
    ((_, columns),) = type_table(open_table(source, Reading()), Reading(), known).encoded()
    np.testing.assert_array_equal(columns, [[0, 1], [1234, np.nan], [86_400_000, np.nan]])
    with pytest.raises(ValueError, match="'red' is not a number"):
        type_table(open_table(table(x=["red"]), Reading()), Reading(), {"x": known["x"]})


def test_a_float_among_texts_has_no_decimal_mark():
    frame = pd.DataFrame({"x": [1.234, "1.234,5", 1e-7]})
    assert read(frame, decimal=",").to_frame()["x"].tolist() == [1.234, 1234.5, 1e-7]


def test_a_shown_column_stays_as_typed_and_is_never_learnt(table):
    source = table(zip=["01234", "2"], x=["1", "2"], y=["a", "b"])
    assert read(source, show="zip").to_frame()["zip"].tolist() == ["01234", "2"]
    assert "zip" not in read_labelled(source, show="zip").to_frame()
