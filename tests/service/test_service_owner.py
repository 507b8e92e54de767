"""The owner's calls: files, settings, the charts' figures, review and downloads."""

import io

import numpy as np
import pandas as pd
import pytest
from serving import Tab, numbered, records
from support import drifting_frame, tickets

import pyaclmoa as acl
from pyaclmoa.service.api import downloads


def as_file(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def test_a_file_is_asked_from_as_answers_come_and_as_the_library_would(serve):
    frame, server = drifting_frame(400), serve()
    X, y = frame.drop(columns="y"), frame["y"]
    assert server.add(as_file(X), warmup=10, budget=0.1)["to_label"] == 400
    assert server.get("status")["rows_seen"] == 5
    ann, asked = Tab(server, "ann", size=1), []
    assert ann.hand["brief"]["waiting"] + ann.hand["brief"]["to_come"] == 10 + 39
    while ann.held:
        asked.append(ann.held[0])
        ann.do("answer", asked[-1], y[asked[-1]])
    learner, expected = acl.ActiveLearner(warmup=10), []
    for start, end in zip([0, 5, *range(10, 400, 50)], [5, *range(10, 450, 50)], strict=True):
        for id in learner.observe(X[start:end]).requests.index:
            expected.append(id)
            learner.teach({id: y[id]})
    assert asked == expected
    table = server.table("predictions.csv")
    assert table["prediction"].tolist() == learner.predict(X).tolist()
    assert table["label"].tolist() == y.where(y.index.isin(asked), "").tolist()


def test_a_files_next_round_is_asked_for_before_the_labeller_runs_out(serve):
    (server := serve()).add(as_file(pd.DataFrame(numbered(30))), warmup=30)
    ann = Tab(server, "ann", size=3)
    for id in range(3):
        ann.do("answer", id, "a")
    assert ann.held == [3, 4]
    assert server.get("status")["rows_seen"] == 10
    ann.visit()
    assert ann.held == [3, 4, 5]


def test_a_file_waits_while_the_project_may_not_spend_and_counts_once(serve):
    server, file = serve(), as_file(pd.DataFrame(numbered(300)))
    server.add(file, warmup=0, budget=0)
    assert Tab(server, "ann").held == []
    assert server.add(file)["repeats"] == 300
    server.stop()
    (server := serve()).set(quota=7)
    Tab(server, "ann")
    status = server.get("status")
    assert (status["rows_seen"], status["pending"]) == (300, 7)


def test_labels_in_a_file_are_learnt_and_the_other_rows_asked_for(serve):
    server, frame = serve(), tickets(60)
    frame = frame.assign(topic=frame["topic"].where(frame.index % 3 > 0), key=frame.index + 100)
    added = server.add(as_file(frame), {"target": "topic"}, id="key")
    assert (added["labelled"], added["to_label"]) == (40, 20)
    labels = server.table("labels.csv")
    assert (
        labels[["text", "label"]].values.tolist()
        == frame.dropna()[["text", "topic"]].values.tolist()
    )
    assert Tab(server, "ann").cells() == {"key": "100", "text": frame["text"][0]}


def test_a_sparse_file_is_predicted_as_the_file_itself_is(serve, tmp_path):
    names = "".join(f"@attribute a{n} numeric\n" for n in range(1100))
    rows = "".join(f"{{{n % 2} 1, {n + 2} 0.5}}\n" for n in range(40))
    (file := tmp_path / "wide.arff").write_text(f"@relation wide\n{names}@data\n{rows}")
    (server := serve()).add(file.read_bytes(), warmup=20)
    ann = Tab(server, "ann")
    while ann.held:
        ann.do("answer", ann.held[0], "ab"[ann.held[0] % 2])
    predicted = server.table("predictions.csv")["prediction"].tolist()
    assert predicted == server.learner().predict(file).tolist() == list("ab" * 20)


def test_a_labeller_sees_a_european_files_cells_as_they_were_meant(serve):
    server = serve()
    lines = [
        "Größe;day;zip;order",
        "1.234,5;31.01.2024;01234;1234567890123456789",
        "2;01.02.2024;5;7",
    ]
    file = "\r\n".join(lines).encode("cp1252")
    assert "encoding" in server.post(f"{server.upload(file)}/preview", {})["problem"]
    server.add(file, {"encoding": "cp1252"})
    expected = {
        "Größe": "1234.5",
        "day": "2024-01-31",
        "zip": "01234",
        "order": "1234567890123456789",
    }
    assert Tab(server, "ann").cells() == expected


def test_the_preview_shows_each_columns_reading_and_takes_corrections(serve):
    server, frame = serve(), tickets(50).assign(serial=range(50), floor=[1, 2] * 25)
    path = server.upload(as_file(frame))

    def seen(**reading):
        columns = server.post(f"{path}/preview", {"reading": reading})["columns"]
        return {column["name"]: (column["role"], column["kind"]) for column in columns}

    assert (seen()["text"], seen()["serial"][0]) == (("learnt", "text"), "shown")
    reading = {"learn": ["serial"], "nominal": ["floor"], "ignore": ["topic"]}
    corrected = seen(**reading)
    assert (corrected["serial"], corrected["floor"]) == (
        ("learnt", "numeric"),
        ("learnt", "nominal"),
    )
    assert server.get("project")["columns"] == []
    server.post(f"{path}/add", {"reading": reading})
    stored = {
        column["name"]: (column["role"], column["kind"])
        for column in server.get("project")["columns"]
    }
    assert stored == corrected


def test_a_refused_file_leaves_neither_rows_nor_settings(serve):
    server = serve()
    before = server.get("project")
    file = b"k,x\n" + b"".join(b"%d,%d.5\n" % (n, n) for n in range(40))
    settings = {"id": "k", "classes": ["a", "b"], "budget": 0.5, "show_guess": True}
    for end, named in [(b"40,many\n", "line 42, column 'x'"), (b"3,9.5\n", "key '3'")]:
        refusal = server.refusal(f"{server.upload(file + end)}/add", {"settings": settings})
        assert named in refusal
    assert server.get("project") == before


def test_settings_are_checked_and_lose_no_label(serve):
    server = serve()
    server.post("rows", numbered(3))
    server.set(classes=["a", "b", "typo"], find="b", max_labels=9)
    server.post("labels", [{"request_id": 0, "label": "a"}])
    for change, named in [
        ({"classes": ["b"]}, "'a' has labels"),
        ({"classes": ["a", "b", "?"]}, "'?'"),
        ({"classes": ["a"]}, "'b'"),
        ({"budget": 7}, "budget"),
        ({"find": "c"}, "'c'"),
        ({"warmup": 3}, "warmup"),
    ]:
        assert named in server.refusal("settings", change, "PATCH")
    now = server.set(classes=["a", "b"], max_labels=None)
    assert (now["classes"], now["find"], now["max_labels"]) == (["a", "b"], "b", None)
    server.post("respell", {"old": "a", "new": "alpha"})
    assert server.table("labels.csv")["label"].tolist() == ["alpha"]


def test_the_timeline_follows_the_true_accuracy_and_marks_a_fall(serve):
    rng, server = np.random.default_rng(0), serve(warmup=100, budget=0.3)
    X = pd.DataFrame({"x": rng.normal(size=6000)})
    y = np.where((X["x"] > 0) ^ ((X.index >= 4000) & (rng.random(6000) < 0.4)), "up", "down")
    right = []
    with server.learner() as learner:
        for start in range(0, 6000, 200):
            step = learner.observe(X[start : start + 200])
            right += (step.predictions == y[start : start + 200]).tolist()
            learner.teach({id: y[id] for id in step.requests.index})
    points = {point["row"]: point for point in server.get("activity")["timeline"]}
    for row in (3000, 4000, 6000):
        assert (
            points[row]["low"] - 0.01
            < np.mean(right[row - 1000 : row])
            < points[row]["high"] + 0.01
        )
    assert points[4000]["low"] > points[6000]["high"]
    assert points[6000]["accuracy"] == server.get("status")["recent_accuracy"]
    assert 4000 < min(row for row in points if points[row]["alarm"]) <= 5200


def test_planted_mistakes_are_doubted_until_they_are_reviewed(serve):
    server, frame = serve(), tickets(300)
    server.post("rows", records(frame[["text"]]))
    wrong = {id: "A" if frame["topic"][id] != "A" else "B" for id in (7, 90, 201)}
    labels = frame["topic"].to_dict() | wrong
    server.post(
        "labels?by=ann", [{"request_id": id, "label": label} for id, label in labels.items()]
    )
    cases = {case["row"]["request_id"]: case for case in server.get("doubts")[:5]}
    assert {id: cases[id]["rival"] for id in wrong} == frame["topic"][list(wrong)].to_dict()
    server.post("review", {"row": 7, "label": frame["topic"][7]})
    server.post("review", {"row": 90, "label": wrong[90]})
    assert {case["row"]["request_id"] for case in server.get("doubts")} & set(wrong) == {201}
    assert server.answers()[7] == (frame["topic"][7], "owner")


def test_a_review_settles_a_disagreement(serve):
    server = serve()
    server.post("rows", numbered(2))
    for name, label in (("ann", "a"), ("bo", "b")):
        server.post(f"labels?by={name}", [{"request_id": 1, "label": label}])
    (case,) = server.get("disagreements")
    assert case["answers"] == [{"by": "ann", "label": "a"}, {"by": "bo", "label": "b"}]
    server.post("review", {"row": 1, "label": "a"})
    assert (server.get("disagreements"), len(server.learner().disagreements)) == ([], 0)
    assert [each["labels"] for each in server.get("activity")["labellers"]] == [1, 1]


@pytest.mark.parametrize("rows", [0, 14, 30])
def test_downloads_in_parts_are_whole(serve, monkeypatch, rows):
    monkeypatch.setattr(downloads, "ROWS_AT_ONCE", 7)
    server, frame = serve(), drifting_frame(30).round(3)
    X = frame.drop(columns="y")
    with server.learner() as learner:
        learner.learn(frame[:rows])
        expected = learner.predict(X).fillna("").tolist()
    assert server.table("labels.csv")["label"].tolist() == frame["y"][:rows].tolist()
    workbook = io.BytesIO()
    X.to_excel(workbook, index=False)
    path = server.upload(workbook.getvalue(), "book.xlsx")
    assert server.table(f"{path}/predictions.csv", "POST", {})["prediction"].tolist() == expected
    assert server.table("predictions.csv").empty
