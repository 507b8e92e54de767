"""The pipeline's calls give what `ActiveLearner` gives, and count each row once."""

import json
import time
from dataclasses import asdict

import numpy as np
import pytest
from serving import Tab, numbered, records
from support import drifting_frame

import pyaclmoa as acl
from pyaclmoa.live import receipts
from pyaclmoa.service import keeper


def test_the_api_is_the_library_row_for_row(serve):
    frame, options = drifting_frame(1200), {"warmup": 60, "budget": 0.2}
    X, y = frame.drop(columns="y"), frame["y"]
    server, learner = serve(**options), acl.ActiveLearner(**options)
    for start in range(0, 1000, 100):
        step = learner.observe(X[start : start + 100])
        reply = server.post("rows", records(X[start : start + 100]))
        assert reply["predictions"] == step.predictions.tolist()
        assert reply["requests"] == records(step.requests.reset_index())
        answers = [{"request_id": id, "label": y[id]} for id in step.requests.index.tolist()]
        answers += [{"request_id": 3, "label": "mid" if y[3] != "mid" else "low"}] * (start == 500)
        assert server.post("labels?by=ann", answers) == asdict(learner.teach(answers, by="ann"))
    reply = server.post("predict", records(X[1000:]))
    assert reply["predictions"] == learner.predict(X[1000:]).tolist()
    assert reply["probabilities"] == records(learner.predict_proba(X[1000:]))
    assert reply["probabilities"] == records(server.learner().predict_proba(X[1000:]))
    assert np.mean(reply["predictions"] == y[1000:]) > 0.5
    assert server.get("status") == json.loads(json.dumps(asdict(learner.status())))
    assert server.get("status")["recent_accuracy"] is not None


def test_empty_lists_and_a_project_with_no_labels(serve):
    server = serve(classes=["a", "b"])
    assert server.post("rows", [])["predictions"] == []
    assert server.post("labels", [])["new"] == 0
    assert server.post("predict", []) == {"predictions": [], "probabilities": []}
    assert server.get("requests") == {"requests": [], "total": 0, "next": None}
    assert server.post("rows", numbered(2))["predictions"] == [None, None]
    assert server.post("predict", numbered(1)) == {"predictions": [None], "probabilities": [{}]}


def test_requests_come_in_pages_and_are_answered_by_key(serve):
    server = serve(id="order")
    server.post("rows", [{"order": f"o{n}", "x": n / 2, "day": "2024-03-01"} for n in range(7)])
    assert server.post("labels", [{"order": "o2", "label": "late"}])["new"] == 1
    first = server.get("requests?limit=4")
    second = server.get(f"requests?limit=4&after={first['next']}")
    ids = [request["request_id"] for request in first["requests"] + second["requests"]]
    assert (ids, first["total"], second["next"]) == ([0, 1, 3, 4, 5, 6], 6, None)
    expected = {"request_id": 1, "order": "o1", "x": 0.5, "day": "2024-03-01T00:00:00"}
    assert first["requests"][1] == expected


@pytest.mark.parametrize("key", [None, "x"])
def test_a_repeated_call_pays_for_nothing_twice_even_after_a_restart(serve, key):
    rows, server = [row | {"z": 0.5} for row in numbered(100)], serve(warmup=5, id=key)
    first = server.post("rows", rows)
    server.stop()
    again = (server := serve()).post("rows", rows)
    by_id = sorted(first["requests"], key=lambda request: request["request_id"])
    assert (again["requests"], again["repeats"]) == (by_id, 100)
    status = server.get("status")
    assert (status["rows_seen"], status["labels_spent"]) == (100, len(by_id))
    answers = [{"request_id": 0, "label": "a"}]
    assert [server.post("labels", answers)["new"] for _ in range(2)] == [1, 0]
    assert len(server.learner().history) == 1


def test_equal_bodies_are_told_apart_by_their_keys_or_by_a_day(serve, monkeypatch):
    server = serve()
    for key in "aab":
        server.post("rows", numbered(3), headers={"Idempotency-Key": key})
    assert server.get("status")["rows_seen"] == 6
    monkeypatch.setattr(receipts, "now", lambda: int(1000 * (time.time() + 25 * 3600)))
    server.post("rows", numbered(3), headers={"Idempotency-Key": "a"})
    assert server.get("status")["rows_seen"] == 9


def test_bad_input_is_named_and_changes_nothing(serve):
    server, good = serve(id="k", classes=["a", "b"]), {"k": "new", "x": 1.5, "colour": "red"}
    server.post("rows", [{"k": n, "x": n + 0.5, "colour": "red"} for n in range(30)])
    before, other = server.get("status"), good | {"k": "other"}
    for path, body, named in [
        ("rows", [good, other | {"x": "many"}], ["row 1", "'x'", "'many'"]),
        ("predict", [good, good, good | {"x": "many"}], ["row 2", "'x'"]),
        ("rows", [good, other | {"x": [1, 2]}], ["row 1", "'x'"]),
        ("rows", [good, other | {"colour": {"r": 1}}], ["row 1", "'colour'"]),
        ("rows", [good, other | {"x": 10**400}], ["row 1", "'x'"]),
        ("rows", [good, {"x": 1.5}], ["row 1", "'k'"]),
        ("rows", [good, other | {"k": [1]}], ["row 1", "'k'"]),
        ("rows", [good, 7], ["Row 1", "'7'"]),
        ("rows", good, ["The body", "array"]),
        ("rows?quota=-1", [good], ["'quota'", "-1"]),
        ("labels", [{"request_id": 0, "label": "a"}, {"request_id": 99, "label": "a"}], ["99"]),
        ("labels", [{"request_id": 0, "label": "c"}], ["'c'", "'a', 'b'"]),
        ("labels", [{"request_id": 0, "lable": "a"}], ["Row 0", "'label'"]),
        ("labels", [{"request_id": "first", "label": "a"}], ["Row 0", "'request_id'", "'first'"]),
    ]:
        refusal = server.refusal(path, body)
        assert all(part in refusal for part in named), refusal
    assert "not JSON" in server.refusal("rows", content=b'[{"x": "\\ud800"}]')
    assert "not JSON" in server.refusal("rows", content=b"[" * 100_000)
    assert server.get("status") == before


def test_a_correction_reaches_a_large_model_without_holding_up_calls(serve, monkeypatch):
    monkeypatch.setattr(keeper, "FEW_LABELS", 10)
    monkeypatch.setattr(keeper, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(keeper, "REBUILDING_SHARE", 1)
    server, rows = serve(), numbered(40)

    def teach(low, high):
        server.post(
            "labels", [{"request_id": n, "label": high if n >= 20 else low} for n in range(40)]
        )

    def predicted():
        return server.post("predict", [rows[0], rows[-1]])["predictions"]

    server.post("rows", rows)
    teach("a", "b")
    assert predicted() == ["a", "b"]
    with server.hub.keeper._spare._store.held():  # The rebuild cannot begin.
        teach("b", "a")
        assert predicted() == ["a", "b"]
    deadline = time.monotonic() + 30
    while predicted() != ["b", "a"]:
        assert time.monotonic() < deadline
    with server.learner() as learner:
        assert server.post("predict", rows)["probabilities"] == records(learner.predict_proba(rows))


def test_a_python_learner_is_served_and_labelling_goes_on_without_it(serve):
    from sklearn.naive_bayes import GaussianNB

    server = serve(learner=GaussianNB(), warmup=20, classes=["a", "b"])
    server.post("rows", numbered(20))
    server.post("labels", [{"request_id": n, "label": "ab"[n >= 10]} for n in range(19)])
    assert server.post("predict", numbered(1) + numbered(1, 18))["predictions"] == ["a", "b"]
    server.stop()
    server = serve()
    assert "--learner" in server.refusal("predict", numbered(1))
    Tab(server, "ann").do("answer", 19, "b")
    assert server.get("status")["labels_taught"] == 20
