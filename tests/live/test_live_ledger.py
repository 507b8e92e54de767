"""Random calls from two handles, against a plain model of the ledger and a lone handle."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from support import drifting_frame

import pyaclmoa as acl

X = drifting_frame(4000).drop(columns="y")
X["key"] = [f"k{row}" for row in X.index]
WARMUP = 12


class Ledger:
    """What should be in the store, by key. It is told only which rows were asked for."""

    def __init__(self):
        self.ids, self.known, self.pending, self.labels, self.history = {}, set(), set(), {}, []
        self.opinions, self.free = {}, set()
        self.budget, self.allowance, self.spent = Fraction(3, 10), 0, 0

    def observe(self, keys, requests):
        for key in keys:
            if key not in self.known:
                self.known.add(key)
                self.ids[key] = len(self.ids)
                self.allowance += self.budget
        for id, key in requests["key"].items():
            assert self.ids[key] == id and key not in self.pending and key not in self.labels
            self.pending.add(key)
            self.spent += 1

    def answer(self, labels, by):
        counts = Counter()
        for key, label in labels.items():
            before, opinions = self.labels.get(key), self.opinions.setdefault(key, {})
            counts[
                "new" if before is None else "unchanged" if before == label else "corrected"
            ] += 1
            if before != label or opinions.get(by) != label:
                self.history.append([key, label, by])
            self.labels[key] = opinions[by] = label
            self.pending.discard(key)
        return counts

    def withdraw(self, key, by):
        del self.labels[key], self.opinions[key]
        self.history.append([key, None, by])
        self.pending |= {key} - self.free

    def check(self, learner):
        labels, status = learner.labels, learner.status()
        assert list(zip(labels["key"], labels["label"], strict=True)) == list(self.labels.items())
        np.testing.assert_array_equal(labels["x"], X["x"][[int(key[1:]) for key in labels["key"]]])
        assert set(learner.pending["key"]) == self.pending
        assert learner.history[["key", "label", "by"]].to_numpy().tolist() == self.history
        disputed = {key for key, each in self.opinions.items() if len(set(each.values())) > 1}
        assert set(learner.disagreements["key"]) == disputed
        assert status.class_counts == Counter(self.labels.values())
        assert (status.rows_seen, status.labels_spent) == (len(self.ids), self.spent)
        assert self.spent <= WARMUP + self.allowance


class Team:
    def __init__(self, path, rng, learner):
        self.path, self.rng, self.ledger = path, rng, Ledger()
        options = {"learner": learner, "budget": 0.3, "warmup": WARMUP, "id": "key"}
        self.lone = acl.ActiveLearner(path.with_name("lone.db"), **options)
        self.handles = [acl.ActiveLearner(path, **options) for _ in range(2)]
        self.next_row = 0

    def handle(self):
        return self.handles[self.rng.integers(2)]

    def call(self, name, *arguments, **options):
        return [getattr(each, name)(*arguments, **options) for each in (self.handle(), self.lone)]

    def some(self, keys, most):
        return self.rng.permutation(sorted(keys))[: self.rng.integers(most + 1)].tolist()

    def by(self):
        return [None, "ann", "bo"][self.rng.integers(3)]

    def labels(self, keys):
        return {key: str(self.rng.choice(list("aaabbbcd"))) for key in keys}

    def rows(self):
        start = max(0, self.next_row - self.rng.integers(4))
        self.next_row += self.rng.choice([1, 2, 9, 40])
        return X[start : self.next_row]

    def observe(self):
        step, expected = self.call("observe", rows := self.rows())
        assert step.predictions.equals(expected.predictions)
        assert step.requests.equals(expected.requests)
        self.ledger.observe(rows["key"], step.requests)

    def flush(self):
        self.ledger.observe([], self.call("flush")[0].requests)

    def teach(self):
        ledger, by = self.ledger, self.by()
        labels = self.labels(self.some(ledger.pending, 12) + self.some(ledger.labels, 1))
        answers = pd.Series(labels, dtype=object).rename_axis("key")
        if self.rng.integers(2) and ledger.free.isdisjoint(labels):
            answers = {ledger.ids[key]: label for key, label in labels.items()}
        taught, counts = self.call("teach", answers, by=by)[0], ledger.answer(labels, by)
        assert counts == Counter(
            new=taught.new, corrected=taught.corrected, unchanged=taught.unchanged
        )

    def learn(self):
        rows, by, ledger = self.rows()[:5], self.by(), self.ledger
        labels = self.labels(rows["key"])
        self.call("learn", rows, list(labels.values()), by=by)
        ledger.free |= labels.keys() - ledger.pending - ledger.labels.keys()
        ledger.known |= labels.keys()
        ledger.answer(labels, by)

    def cancel(self):
        keys = self.some(self.ledger.pending, 2)
        self.call("cancel", [self.ledger.ids[key] for key in keys])
        self.ledger.pending -= set(keys)
        self.ledger.spent -= len(keys)

    def withdraw(self):
        keys, by = self.some(self.ledger.labels, 2), self.by()
        self.call("withdraw", keys=keys, by=by)
        for key in keys:
            self.ledger.withdraw(key, by)

    def change_plan(self):
        strategy = ["paced", acl.ACLStream(15), acl.BatchRandom(7)][self.rng.integers(3)]
        self.ledger.budget = Fraction(int(self.rng.integers(1, 6)), 10)
        for path in (self.path, self.path.with_name("lone.db")):
            acl.ActiveLearner(path, strategy, budget=float(self.ledger.budget)).close()

    def reopen(self):
        self.handles.pop(self.rng.integers(2)).close()
        self.handles.append(acl.ActiveLearner(self.path))

    def be_refused(self):
        """Only the two handles make these calls, some of which fail after much of their work."""
        handle, coming = self.handle(), X[self.next_row : self.next_row + 30].assign(colour="odd")
        good = self.labels(self.ledger.ids[key] for key in self.some(self.ledger.pending, 5))
        calls = [
            lambda: handle.teach(good | {99_999: "e"}),
            lambda: handle.observe(coming.assign(key=[*coming["key"][:-1], coming["key"].iloc[0]])),
            lambda: handle.observe(coming.assign(x=np.inf)),
            lambda: handle.learn(pd.concat([coming, coming]), ["e"] * 30 + ["f"] * 30),
            lambda: handle.cancel([*good, 99_999]),
            lambda: handle.withdraw([99_999]),
        ]
        with pytest.raises(ValueError, match=r"\w"):
            calls[self.rng.integers(len(calls))]()


@pytest.mark.parametrize("seed", range(6))
def test_the_store_follows_the_ledger(tmp_path, seed):
    rng = np.random.default_rng(seed)
    team = Team(tmp_path / "p.db", rng, ["rolling", "ddm-nb", "lazy.kNN -k 3"][seed % 3])
    moves = [team.observe, team.teach] * 4 + [team.be_refused, team.reopen] * 2
    moves += [team.learn, team.cancel, team.withdraw, team.change_plan, team.flush]
    team.observe()
    for turn in range(1, 121):
        moves[rng.integers(len(moves))]()
        if turn % 4 == 0:
            team.ledger.check(team.handle())
    pd.testing.assert_frame_equal(*team.call("predict_proba", X[:200]), check_exact=True)
    assert len(team.ledger.history) > len(team.ledger.labels) > 30
