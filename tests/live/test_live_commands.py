"""The spreadsheet loop."""

import json
import sys

import pandas as pd
import pytest
from support import cli, csv_rows, drifting_frame, output, refusal, run

import pyaclmoa as acl
from pyaclmoa.spreadsheet import protect, unprotect
from pyaclmoa.streams.stream import block_rows


def test_ask_teach_predict_status_and_labels(tmp_path):
    rows, todo, db = tmp_path / "rows.csv", tmp_path / "todo.csv", tmp_path / "p.db"
    rows.write_text("key,note,amount\n007,=1+1,-3\n008,@é,2.5\n009,-x,\n010,+y,40\n")
    asked = output(cli("ask", db, rows, "--id", "key", "--warmup", 3))
    assert asked == (
        "request_id,key,note,amount,label\n0,007,'=1+1,-3,\n1,008,'@é,2.5,\n2,009,'-x,,\n"
    )
    todo.write_text(asked.replace("-3,", "-3,=spam").replace("2.5,", "2.5,-1"))
    assert "2 new, 0 corrected, 0 unchanged; 1 still pending" in output(cli("teach", db, todo))
    before = db.read_bytes()
    assert "0 new, 0 corrected, 2 unchanged" in output(cli("teach", db, todo))
    again = cli("ask", db, rows)
    assert csv_rows(output(again)) == []
    assert "1 pending in all" in again.stderr
    assert db.read_bytes() == before
    assert [row["key"] for row in csv_rows(output(cli("ask", db)))] == ["009"]
    assert [row["label"] for row in csv_rows(output(cli("labels", db)))] == ["'=spam", "-1"]
    predicted = csv_rows(output(cli("predict", db, rows)))
    assert [(row["key"], row["prediction"]) for row in predicted[:2]] == [
        ("007", "'=spam"),
        ("008", "-1"),
    ]
    status = json.loads(output(cli("status", db, "--json")))
    assert (status["rows_seen"], status["pending"], status["labels_spent"]) == (4, 1, 3)


@pytest.mark.parametrize(
    "sheet",
    [
        "request_id,x,label\n0,1.5,None\n1,2,\n2,3,'=a\n",
        "\ufeffrequest_id;x;label\r\n0;1,5;None\r\n1;2;\r\n2;3;=a\r\n;;\r\n",
        "To label\n\nLabel\tRequest_ID\tx\tcomment\n=a\t2.0\t#VALUE!\thm\n None \t0.0\t1.5\t\n",
    ],
)
def test_a_sheet_is_read_however_it_was_saved(tmp_path, sheet):
    learner = acl.ActiveLearner()
    learner.observe(pd.DataFrame({"x": [1.5, 2, 3]}))
    (tmp_path / "sheet.csv").write_bytes(sheet.encode())
    learner.teach(tmp_path / "sheet.csv")
    assert learner.labels["label"].to_dict() == {0: "None", 2: "=a"}
    assert learner.pending.index.tolist() == [1]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("request_id,label\n0,a\n0,b\n", "two different labels"),
        ("request_id,label\n0,a\n,b\n", "no request id"),
        ("request_id,answer\n0,a\n", "needs one column 'label'"),
    ],
)
def test_a_doubtful_sheet_teaches_nothing(tmp_path, sheet, message):
    learner = acl.ActiveLearner()
    learner.observe({"x": 1})
    (tmp_path / "sheet.csv").write_text(sheet)
    with pytest.raises(ValueError, match=message):
        learner.teach(tmp_path / "sheet.csv")
    assert learner.labels.empty


@pytest.mark.parametrize(
    "text", ["=A1", "+1", "-2+3", "@x", "\t=1", " =1", "'=1", "'tis", "-1.5e3"]
)
def test_protected_text_is_no_formula_and_comes_back(text):
    assert unprotect(protect(text)) == text
    assert protect(text)[0] == "'" or text == "-1.5e3"


def test_a_long_sheet_is_printed_whole_and_in_order(tmp_path):
    values = [str(-n) for n in range(1, 2 * block_rows(3) + 2)]
    (tmp_path / "rows.csv").write_text("\n".join(["x", *values]))
    asked = output(cli("ask", tmp_path / "p.db", tmp_path / "rows.csv", "--strategy", "full"))
    assert [row["x"] for row in csv_rows(asked)] == values


def test_codes_and_long_numbers_are_shown_as_they_came(tmp_path):
    lines = ["1234567890123456789,01234,1.5", "1234567890123456790,54321,2"]
    (tmp_path / "rows.csv").write_text("\n".join(["order,zip,x", *lines]))
    asked = output(cli("ask", tmp_path / "p.db", tmp_path / "rows.csv"))
    assert asked.splitlines()[1:] == [f"{id},{line}," for id, line in enumerate(lines)]


@pytest.mark.parametrize("lost", ["> /dev/full", ">&-", "| true"])
def test_a_sheet_that_was_lost_is_printed_again_and_paid_for_once(tmp_path, lost):
    (tmp_path / "rows.csv").write_text("x\n1\n2\n3\n")
    failed = run(
        "bash", "-c", f"{sys.executable} -m pyaclmoa ask p.db rows.csv {lost}", cwd=tmp_path
    )
    assert len(failed.stderr.splitlines()) <= 1
    again = output(cli("ask", "p.db", "rows.csv", cwd=tmp_path))
    assert again == "request_id,x,label\n0,1,\n1,2,\n2,3,\n"
    assert acl.ActiveLearner(tmp_path / "p.db").status().labels_spent == 3


def test_the_commands_that_look_after_a_project(tmp_path):
    def said(*arguments):
        return output(cli(arguments[0], "p.db", *arguments[1:], cwd=tmp_path))

    (tmp_path / "old.csv").write_text("x,z,kind\n1,1,spma\n2,2,ham\n")
    (tmp_path / "new.csv").write_text("x,z\n3,3\n4,4\n5,5\n")
    (tmp_path / "sheet.csv").write_text("request_id,x,label\n0,3,ham\n1,5,ham\n")
    assert "2 new" in said("learn", "old.csv", "--by", "ann")
    assert "0 new, 0 corrected, 2 unchanged" in said("learn", "old.csv", "--by", "ann")
    said("ask", "new.csv")
    assert "for request 1" in refusal(cli("teach", "p.db", "sheet.csv", cwd=tmp_path))
    acl.ActiveLearner(tmp_path / "p.db").teach({0: "ham"})
    assert "1 withdrawn; 3 now pending" in said("withdraw", 0)
    assert "2 cancelled; 1 still pending" in said("cancel", "0,2")
    assert "1 respelt" in said("respell", "spma", "spam")
    assert "y     learnt, numeric\nz     ignored" in said(
        "columns", "--rename", "x", "y", "--drop", "z"
    )
    said("backup", "copy.db")
    history = csv_rows(output(cli("history", tmp_path / "copy.db")))
    assert [row["label"] for row in history] == ["spma", "ham", "ham", "", "spam"]
    assert [row["by"] for row in history[:3]] == ["ann", "ann", ""]


def test_a_long_file_is_streamed_to_the_same_result_as_in_python(tmp_path):
    frame = drifting_frame(90_000).assign(
        key=lambda frame: "k" + (frame.index % 80_000).astype(str)
    )
    frame = pd.concat([frame[:80_000], frame[:10_000]])  # The last rows are repeats.
    frame.drop(columns="y").to_csv(tmp_path / "rows.csv", index=False)
    for name in ("python.db", "p.db"):
        with acl.ActiveLearner(tmp_path / name, id="key") as learner:
            learner.learn(drifting_frame(600, 1).assign(key=range(600)), target="y")
    learner = acl.ActiveLearner(tmp_path / "python.db")
    step = learner.observe(tmp_path / "rows.csv")
    flags = ["p.db", "rows.csv", "--predictions"]
    asked = csv_rows(output(cli("ask", *flags, "out.csv", cwd=tmp_path)))
    assert [row["key"] for row in asked] == step.requests["key"].tolist()
    assert pd.read_csv(tmp_path / "out.csv", index_col="key")["prediction"].equals(step.predictions)
    assert acl.ActiveLearner(tmp_path / "p.db").status() == learner.status()
    printed = csv_rows(output(cli("predict", "p.db", "rows.csv", cwd=tmp_path)))
    expected = learner.predict(tmp_path / "rows.csv")
    assert [(row["key"], row["prediction"]) for row in printed] == list(expected.items())
    assert "would overwrite rows.csv" in refusal(cli("ask", *flags, "rows.csv", cwd=tmp_path))


def test_a_whole_number_past_any_float_is_refused_with_its_place():
    with pytest.raises(ValueError, match=r"row 1.*'x'"):
        acl.ActiveLearner().observe([{"x": 1}, {"x": 10**400}, {"x": 2}])
