"""Random tables come back equal from every format; damaged copies never pass for right."""

import gzip
import random
import re

import numpy as np
import pandas as pd
import pytest

from pyaclmoa.streams import read_labelled
from pyaclmoa.streams.formats import delimited

WORDS = ["red", "None", "NA", "a, b", "it's", '5" nail', "x;y", "é日本", "50% {off}", "up\\down"]
LABELS = ["ham", "spam", "007", "1.1", "1.10"]


def random_table(seed, rows=40):
    chance = np.random.default_rng(seed)
    makers = [
        lambda: chance.normal(size=rows) * 10.0 ** chance.integers(-8, 9),
        lambda: chance.integers(-50, 5000, rows).astype(float),
        lambda: chance.choice([*WORDS, "two\nlines"], rows).astype(object),
        lambda: pd.to_datetime(chance.integers(0, 2 * 10**9, rows), unit="s"),
    ]
    columns = {f"c{n}": chance.choice(makers)() for n in range(chance.integers(1, 6))}
    frame = pd.DataFrame(columns | {"class": chance.choice(LABELS, rows).astype(object)})
    return frame.mask(chance.random(frame.shape) < 0.1).dropna(how="all")


def as_floats(frame):
    """The block that the documentation promises, worked out with pandas alone."""
    columns = []
    for _, series in frame.items():
        if series.dtype.kind == "M":
            values = (series - pd.Timestamp(0)) // pd.Timedelta(milliseconds=1)
        else:
            values = series if series.dtype.kind == "f" else pd.factorize(series)[0]
        columns.append(np.where(series.isna(), np.nan, values))
    return np.column_stack(columns)


def as_arff(frame):
    def cell(value):
        if pd.isna(value) or isinstance(value, float):
            return "?" if pd.isna(value) else repr(value)
        return "'" + re.sub(r"([\\'])", r"\\\1", str(value)).replace("\n", "\\n") + "'"

    types = {"f": "numeric", "M": "date 'yyyy-MM-dd HH:mm:ss'", "O": "string"}
    header = [f"@attribute {name} {types[frame[name].dtype.kind]}" for name in frame]
    rows = [",".join(map(cell, row)) for row in frame.itertuples(index=False)]
    return "\n".join(["@relation random", *header, "@data", *rows, ""])


def array(source):
    return np.concatenate(list(read_labelled(source).blocks()))


@pytest.mark.parametrize("seed", range(20))
def test_every_source_gives_the_same_stream(seed, write, monkeypatch):
    monkeypatch.setattr(delimited, "WIDE_CHUNK_CHARS", 2**seed)
    frame = random_table(seed)
    sources = [
        frame,
        (frame.iloc[:, :-1], frame["class"]),
        (frame[start : start + 7] for start in range(0, len(frame), 7)),
        write(frame.to_csv(index=False), "commas.csv"),
        write(frame.to_csv(sep=";", decimal=",", lineterminator="\r\n"), "semicolons.csv"),
        write(gzip.compress(frame.to_csv(sep="\t", index=False).encode()), "tabs.tsv.gz"),
        write(frame.to_parquet(row_group_size=9), "table.parquet"),
        write(as_arff(frame), "table.arff"),
    ]
    streams = [read_labelled(source) for source in sources]
    for stream in streams:
        np.testing.assert_array_equal(array(stream), as_floats(frame), err_msg=stream.name)
        assert stream.columns[-1].categories == tuple(frame["class"].dropna().unique())
    assert len({stream.fingerprint() for stream in streams}) == 1


@pytest.mark.parametrize("name", ["table.csv", "table.arff"])
def test_a_damaged_row_is_refused_by_its_line(name, write, refusal):
    for seed in range(40):
        chance = random.Random(seed)
        frame = pd.DataFrame(np.random.default_rng(seed).random((30, 3))).add_prefix("c")
        frame["class"] = chance.choices(LABELS, k=30)
        lines = (as_arff(frame) if "arff" in name else frame.to_csv(index=False)).splitlines()
        line, column = len(lines) - chance.randrange(30), chance.randrange(3)
        cells = lines[line - 1].split(",")
        cells[column : column + 1] = chance.choice([[], ["1", "2"], ["1O"], ["inf"], ['"1']])
        lines[line - 1] = ",".join(cells)
        assert re.search(rf"line {line}\b", refusal(write("\n".join(lines), name))), seed


@pytest.mark.parametrize("name", ["table.csv", "table.arff", "table.csv.gz", "table.parquet"])
def test_a_cut_file_is_refused_or_gives_its_first_rows(name, write):
    outcomes = set()
    for seed in range(60):
        frame = random_table(seed % 6).assign(**{"class": "spam"})
        whole = {
            "csv": lambda frame: frame.to_csv(index=False).encode(),
            "arff": lambda frame: as_arff(frame).encode(),
            "gz": lambda frame: gzip.compress(frame.to_csv(index=False).encode()),
            "parquet": pd.DataFrame.to_parquet,
        }[name.rpartition(".")[2]](frame)
        path = write(whole[: random.Random(seed).randrange(len(whole) // 2, len(whole))], name)
        try:
            rows = array(path)
        except ValueError as error:
            assert name in str(error) and "\n" not in str(error)
            outcomes.add("refused")
        else:
            # A cut just before the class leaves a row with no label, which is never learnt.
            rows = rows[:-1] if np.isnan(rows[-1, -1]) else rows
            np.testing.assert_array_equal(rows, as_floats(frame)[: len(rows)])
    assert "refused" in outcomes
