import gzip
import re
import subprocess
import sys
from random import Random

import pytest

from pyaclmoa.streams import read, read_labelled
from pyaclmoa.streams.formats import delimited
from pyaclmoa.streams.reading import MAX_CATEGORIES, MAX_CELL, MAX_COLUMNS, MAX_LINE, Reading
from pyaclmoa.streams.sources import open_table

CLEAN = "size,city,class\n1.5,Zürich,a\n-2,New York,b\n1250.25,Oslo,a\n"
ROWS = [[1.5, "Zürich", "a"], [-2, "New York", "b"], [1250.25, "Oslo", "a"]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
QUOTED = "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.splitlines())

SPELLINGS = {
    "clean": CLEAN,
    "semicolons and decimal commas": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1250", "1.250"),
    "thousands spaces": SEMICOLONS.replace("1250", "1\N{NO-BREAK SPACE}250"),
    "thousands commas": CLEAN.replace("1250.25", '"1,250.25"'),
    "typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "a semicolon ends each line": QUOTED.replace("\n", ";\n") + ";",
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "blank rows and no last line end": CLEAN.strip().replace("\n", "\n\n"),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n "),
    "quotes": QUOTED,
    "spaces around quotes": QUOTED.replace(",", " , "),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,\n \n"),
    "title": "Sales\n\n" + CLEAN,
    "title with a comma": "Sales, May\n" + CLEAN,
    "padded title": "Sales,,\n,,\n" + CLEAN,
    "title above semicolons": "Sales, May\n" + SEMICOLONS,
    "export details": "# by me\n# today\nsource,shop\n\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + SEMICOLONS,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on rows only": CLEAN.replace("a\n", "a,,\n").replace("b\n", "b,,\n"),
    "a trailing separator on one row": CLEAN.replace("b\n", "b,\n"),
    "a trailing separator on the header": CLEAN.replace("class", "class,"),
    "row numbers": "," + CLEAN.strip().replace("\n", "\n7,"),
    "accent apart": CLEAN.replace("ü", "u\N{COMBINING DIAERESIS}"),
    "no-break space": CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
}


@pytest.fixture(params=[1 << 20, 7], ids=["one chunk", "tiny chunks"])
def any_chunk_size(request, monkeypatch):
    monkeypatch.setattr(delimited, "WIDE_CHUNK_CHARS", request.param)


@pytest.mark.usefixtures("any_chunk_size")
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_clean_result(spelling, write, rows_of):
    stream = read_labelled(write(SPELLINGS[spelling], "my [1]) 100% é.CSV"))
    assert [column.name for column in stream.columns] == ["size", "city", "class"]
    assert rows_of(stream) == ROWS


@pytest.mark.usefixtures("any_chunk_size")
@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        ("3,Oslo\n4,Oslo,a\n", "line 5, column 'class': the row ends"),
        ("3,Os", "line 5, column 'class': the row ends"),
        ("3,Oslo,a,9\n", "line 5, column 4: '9' follows 'class'"),
        ('3,Oslo,"a\n4,Oslo,b\n', "line 5: a quote is left open"),
        ("\n\n-inf,Oslo,a\n", "line 7, column 'size': '-inf' is infinite"),
        ("1e999,Oslo,a\n", "line 5, column 'size': '1e999' is infinite"),
        ('3,"two\nlines",a\n4O,Oslo,a\n', "line 7, column 'size': '4O' is not a number"),
        (CLEAN, "line 5, column 'size': 'size' is not a number"),
        ('"3,5",Oslo,a\n', "line 5, column 'size': '3,5' does not have the column's decimal mark"),
        ("3,Oslo,long\n4,Oslo,lo", "line 6, column 'class': 'lo' looks like 'long' cut off"),
    ],
)
def test_mistakes_name_the_file_the_line_and_the_column(tail, expected, write, refusal):
    assert f"table.csv: {expected}" in refusal(write(CLEAN + tail))


def test_rows_past_the_limit_are_not_read(write, rows_of):
    assert rows_of(read(write(CLEAN + "ragged\n"), limit=3)) == ROWS


def test_a_header_that_lacks_a_name_is_not_taken_for_a_title(write, refusal):
    assert "line 2, column 3" in refusal(write("colour,class\nred,big,a\nblue,small,b\n"))
    assert "line 2, column 3" in refusal(write("size,class\n1,5,a\n2,5,b\n3,5,b\n"))


@pytest.mark.parametrize(
    "text", ["0,1,a\n3,4,a\n", "p,a\nq,b\np,b\nq,a\n", "5.1,3.5,7\n1,2,3\n", "-,2,a\n3,4,a\n"]
)
def test_a_file_with_no_header_is_read_with_one_note(text, write, rows_of):
    with pytest.warns(UserWarning, match="Read with no header") as notes:
        rows = rows_of(read(write("Title\n" + text), missing="-"))
    assert len(notes) == 1 and len(rows) == text.count("\n")
    assert rows == rows_of(read(write(text), header=0, missing="-"))


@pytest.mark.parametrize(
    "text", ["1.5,2,a\n3,4,b\n", "name,2023,2024\nAnn,3,4\n", "p,y\nq,b\np,y\nr,a\n"]
)
def test_a_first_line_that_could_be_either_is_refused(text, write, refusal):
    assert "--header 0" in refusal(write(text))
    assert read(write(text), header=0).n_rows == text.count("\n")


@pytest.mark.usefixtures("any_chunk_size")
@pytest.mark.parametrize(
    ("text", "note"),
    [
        ('size city class\n1.5 Zürich a\n  -2 \t"New York"   b \n1250.25\tOslo a\n', "Spaces are"),
        (
            '"size","city","class"\n"1",1.5,Zürich,a\n"2",-2,New York,b\n"3",1250.25,Oslo,a',
            "row names",
        ),
        ('size city class\n"p" 1.5 Zürich a\n"q" -2 "New York" b\n"r" 1250.25 Oslo a', "row names"),
    ],
)
def test_spaces_and_row_names_are_read_with_a_note(text, note, write, rows_of):
    with pytest.warns(UserWarning) as notes:
        assert rows_of(read(write(text))) == ROWS
    assert sum(note in str(each.message) for each in notes) == 1


@pytest.mark.parametrize("text", ["p q\nred a\nblue b\n", "p\tq\nred\ta\nblue\t\tb\n" + "red\ta\n"])
def test_doubtful_blanks_need_the_separator(text, write, refusal, rows_of):
    assert "--separator ' '" in refusal(write(text), read)
    assert rows_of(read(write(text), separator=" "))[:2] == [["red", "a"], ["blue", "b"]]


def test_any_one_character_can_be_the_separator(write, rows_of, refusal):
    for given, used in [(r"\t", "\t"), *zip(":^]\\", ":^]\\", strict=True)]:
        assert rows_of(read(write(QUOTED.replace(",", f" {used}")), separator=given)) == ROWS
    assert "give one character" in refusal(write(CLEAN), separator="::")


@pytest.mark.usefixtures("any_chunk_size")
@pytest.mark.parametrize("seed", range(4))
def test_cells_come_back_whatever_they_hold_and_however_uneven_the_rows(seed, write):
    random = Random(seed)
    text, cells, lines = "n,remark,end\n", [], []
    for n in range(150):
        cells.append("".join(random.choices(['"', " ", ",", "\n", "a"], k=random.randrange(7))))
        lines.append(text.count("\n") + 1)
        pad, end = random.choice(["", "", " "]), random.choice(["", "", ",,", "\n", "\n \n,"])
        quoted = cells[-1].replace('"', '""')
        text += f'{n},{pad}"{quoted}"{pad},5" disk{end}\n'
    table = open_table(write(text), Reading())
    assert table.columns(["remark", "end"]) == [cells, ['5" disk'] * 150]
    assert [line for batch in table.batches([0], None) for line in batch.numbers] == lines


def test_a_last_row_of_totals_is_refused_unless_it_is_one_of_many(write, refusal):
    rows = "shop,sales,class\nNorth,1,a\nSouth,2,b\n"
    assert "line 4 looks like a total" in refusal(write(rows + "Total,3,\n\n"), ignore="shop")
    assert read(write(rows + "Total,3,\n"), limit=2).n_rows == 2
    assert read(write(rows + "Total,3,a\n")).n_rows == 3
    assert read(write(rows + "Total,3,\nTotal,4,\n")).n_rows == 4


def test_numbers_as_column_names(write):
    assert read(write("0,1,y\n3,4,a\n5,6,b\n")).n_rows == 2
    spectrum = read(write("Run 7\n400,410,y\n3,4,a\n"), header=2)
    assert [column.name for column in spectrum.columns] == ["400", "410", "y"]


def test_one_column(write, rows_of):
    assert rows_of(read(write("x\n1.5\n\n2\n"))) == [[1.5], [2]]
    assert rows_of(read(write("ticket text\nmy card is late\n"))) == [["my card is late"]]
    assert read(write("sent at\n2024-01-31 13:05\n")).columns[0].kind == "date"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_must_be_named(encoding, write, refusal, rows_of):
    path = write(CLEAN.encode(encoding))
    assert "--encoding" in refusal(path)
    assert rows_of(read(path, encoding=encoding)) == ROWS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "the file is empty"),
        ("a,b\n", "the stream is empty"),
        ("a:b\n1:x\n2:y\n", "--separator"),
        (b"PK\x03\x04rest", "workbook"),
        (b"PAR1rest", "not a whole Parquet file"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut off"),
    ],
)
def test_files_that_hold_no_table(content, expected, write, refusal):
    assert expected in refusal(write(content))


def test_missing_paths(tmp_path, refusal):
    assert "no such file" in refusal(tmp_path / "absent.csv")
    assert "is a folder" in refusal(tmp_path)


def test_limits(write, refusal):
    assert "line 1 is past the limit" in refusal(write("x" * (MAX_LINE + 1)))
    assert "line 203 is past the limit" in refusal(
        write("a,b\n" + "1,x\n" * 201 + "1," + "x" * 2 * MAX_LINE)
    )
    assert "limit of 100,000 columns" in refusal(write("a," * 3 * MAX_COLUMNS))
    long = write(f"a,b\n1,x\n2,{'y' * MAX_CELL}\n3,{'y' * (MAX_CELL + 1)}\n")
    assert re.search("line 4, column 'b'.* limit of 1,000,000 characters", refusal(long))
    ids = "id,class\n" + "".join(f"r{n},a\n" for n in range(MAX_CATEGORIES + 1))
    assert "line 100002, column 'id': 'r100000' is past the limit" in refusal(write(ids))
    assert "like an id" in refusal(write(ids), target="id")


def test_a_file_that_changes_between_passes_is_refused(write):
    stream = read(write(CLEAN))
    write(CLEAN.replace("Oslo", "Rome"))
    with pytest.raises(ValueError, match="'Rome' is new since the first pass"):
        stream.to_frame()


def test_standard_input_is_read_twice_with_no_pandas_and_no_java():
    script = """
import sys
from pyaclmoa.streams import read_labelled
stream = read_labelled("-")
print([next(stream.blocks())[:, 0].tolist() for _ in range(2)])
print({"pandas", "jpype"} & sys.modules.keys())
"""
    piped = gzip.compress((SEMICOLONS + '\n?;"a;b";b\n').encode())
    printed = subprocess.check_output([sys.executable, "-c", script], input=piped)
    assert printed.decode().splitlines() == [str([[1.5, -2.0, 1250.25, float("nan")]] * 2), "set()"]
