"""Leases, answers and undoing, as the labelling page's calls see them."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from serving import Tab, numbered
from support import payments

from pyaclmoa.live import answers, leases, teaching
from pyaclmoa.live.store import database


@pytest.fixture
def server(serve):
    server = serve(classes=["a", "b"])
    server.post("rows", numbered(6))
    return server


def let_leases_lapse(monkeypatch):
    later = int(1000 * (time.time() + leases.LEASE_SECONDS + 1))
    monkeypatch.setattr(leases, "now", lambda: later)


def test_a_team_at_work_is_never_given_one_row_twice(serve):
    server = serve(classes=["a", "b"])
    server.post("rows", numbered(150))

    def work(name):
        tab, given = Tab(server, name), set()
        while tab.held:
            given.update(tab.held)
            tab.do("answer", tab.held[0], "a")
        return dict.fromkeys(given, ("a", name))

    with ThreadPoolExecutor(8) as pool:
        shares = list(pool.map(work, "ABCDEFGH"))
    assert sorted(id for share in shares for id in share) == list(range(150))
    assert server.answers() == {id: answer for share in shares for id, answer in share.items()}
    counts = {each["name"]: each["labels"] for each in server.get("activity")["labellers"]}
    assert counts == {
        name: len(share) for name, share in zip("ABCDEFGH", shares, strict=True) if share
    }


def test_rows_come_back_when_given_back_or_when_their_lease_lapses(server, monkeypatch):
    ann, bo = Tab(server, "ann"), Tab(server, "ann")
    assert (ann.held, bo.held) == ([0, 1], [2, 3])
    ann.size = 0
    ann.visit()
    assert Tab(server, "cy", size=3).held == [0, 1, 4]
    let_leases_lapse(monkeypatch)
    assert Tab(server, "di", size=3).held == [0, 1, 2]
    bo.visit()
    assert bo.held == [3, 4]


def test_leases_outlive_a_restart(server, serve):
    Tab(server, "ann")
    server.stop()
    assert Tab(serve(), "bo").held == [2, 3]


def test_the_latest_round_comes_first_once_those_begun_are_done(server):
    ann = Tab(server, "ann")
    server.post("rows", numbered(3, 10))
    server.post("rows", numbered(2, 20))
    order = []
    while ann.held:
        order.append(ann.held[0])
        ann.do("answer", ann.held[0], "a")
    assert order == [0, 1, 2, 3, 4, 5, 9, 10, 6, 7, 8]


def test_a_quota_is_dealt_worthiest_first(serve):
    server, frame = serve(find="fraud", quota=10), payments(1500, share=0.05)
    server.learner().learn(frame[:1000])
    asked = server.post("rows", frame[1000:].drop(columns="y").to_dict("records"))["requests"]
    ids = [request["request_id"] for request in asked]
    assert Tab(server, "ann", size=5).held == ids[:5] != sorted(ids)[:5]


def test_a_skipped_row_goes_to_the_others_until_it_is_asked_for_again(server):
    ann = Tab(server, "ann")
    while ann.held:
        ann.do("skip", ann.held[0])
    assert ann.hand["skipped"] == 6
    assert Tab(server, "bo").held == [0, 1]
    ann.do("unskip", None)
    assert ann.held == [2, 3]


def test_an_action_counts_once_however_late_it_is_repeated(server):
    ann = Tab(server, "ann")
    answer = ann.action("answer", 0, "a")
    ann.visit(answer, answer)
    assert len(server.learner().history) == 1
    ann.held = [0, 1]
    ann.do("undo", 0)
    ann.visit(answer)
    assert (server.answers(), ann.held) == ({}, [0, 1])


def test_undo_takes_back_only_ones_own_answer(server):
    ann, bo = Tab(server, "ann"), Tab(server, "bo")
    ann.do("answer", 0, "a")
    bo.do("undo", 0)
    assert server.answers() == {0: ("a", "ann")}
    bo.do("answer", 0, "b")
    bo.do("undo", 0)
    assert server.answers() == {0: ("a", "ann")}
    assert [each["labels"] for each in server.get("activity")["labellers"]] == [1, 0]
    assert server.get("disagreements") == []


def test_a_refused_answer_is_explained_and_spoils_no_other(server):
    ann = Tab(server, "ann", size=3)
    server.learner().cancel(0)
    hand = ann.visit(*(ann.action("answer", id, label) for id, label in enumerate("acb")))
    assert ["no longer" in hand["refused"][0], "'c'" in hand["refused"][1]] == [True, True]
    assert server.answers() == {2: ("b", "ann")}
    assert ann.held[0] == 1


def test_an_answer_that_was_not_stored_is_not_acknowledged(server, monkeypatch):
    def fail(*_):
        raise OSError("The disk is full.")

    ann = Tab(server, "ann")
    visit = {"tab": "t", "by": "ann", "actions": [ann.action("answer", 0, "a")]}
    with monkeypatch.context() as patch:
        patch.setattr(teaching, "stop_learning_leaks", fail)
        assert server.send("POST", "labelling", visit).status_code == 503
    assert server.answers() == {}
    server.post("labelling", visit)
    assert server.answers() == {0: ("a", "ann")}


def test_answers_go_on_while_another_handle_reads_a_sheet(server, monkeypatch):
    def read_slowly(*arguments):
        Tab(server, "ann").do("answer", 0, "a")
        return read_sheet(*arguments)

    read_sheet = answers.read_sheet
    monkeypatch.setattr(answers, "read_sheet", read_slowly)
    monkeypatch.setattr(database, "WAIT_SECONDS", 5)
    server.learner().teach([{"request_id": 5, "label": "b"}], by="bo")
    assert server.answers() == {0: ("a", "ann"), 5: ("b", "bo")}


def test_answers_for_another_project_are_refused(server):
    visit = {"tab": "t", "by": "ann", "project": "another"}
    assert server.send("POST", "labelling", visit).status_code == 409


def test_the_guess_is_not_even_sent_until_the_owner_turns_it_on(server):
    server.post("labels", [{"request_id": id, "label": "b"} for id in range(4)])
    ann = Tab(server, "ann")
    assert ann.hand["rows"][0]["guess"] is None
    server.set(show_guess=True)
    assert ann.visit()["rows"][0]["guess"] == "b"


def test_a_share_of_the_answers_gets_one_second_opinion(serve):
    server = serve(classes=["a", "b"])
    server.post("rows", numbered(100))
    server.post("labels?by=ann", [{"request_id": id, "label": "a"} for id in range(100)])
    assert Tab(server, "bo").held == []
    server.set(second_opinions=0.1)
    assert Tab(server, "ann").held == []
    bo, again = Tab(server, "bo"), []
    while bo.held:
        again.append(bo.held[0])
        bo.do("answer", bo.held[0], "ab"[len(again) == 1])
    assert 9 <= len(set(again)) == len(again) <= 11
    assert Tab(server, "cy").held == []
    assert [case["row"]["request_id"] for case in server.get("disagreements")] == again[:1]
