"""Text and ids: how they are told apart, and learnt through every interface."""

import json
import uuid
import warnings

import numpy as np
import pandas as pd
import pytest
from support import cli, csv_rows, output, refusal, tickets

import pyaclmoa as acl
from pyaclmoa.text import DEFAULT_MODEL, embedding
from pyaclmoa.text.pieces import pieces_of

TICKETS = tickets()
ROWS = np.arange(len(TICKETS))
RNG = np.random.default_rng(0)
MIXED = pd.DataFrame(
    {
        "row": ROWS + 1,
        "order_id": RNG.permutation(10**6)[ROWS],
        "token": [str(uuid.UUID(int=int(n) << 64)) for n in RNG.integers(2**62, size=len(ROWS))],
        "link": [f"https://example.org/t/{n}" for n in ROWS],
        "shop_id": RNG.integers(50, size=len(ROWS)),
        "price": RNG.permutation(10**6)[ROWS],
        "country": [f"the land of {n}" for n in RNG.integers(150, size=len(ROWS))],
    }
).join(TICKETS)
IDS = ["row", "order_id", "token", "link"]


def write_strings(frame, path):
    header = [f"@attribute {name} string" for name in frame]
    rows = frame.to_csv(header=False, index=False, quoting=1)
    path.write_text("\n".join(["@relation t", *header, "@data", rows]), "utf-8")
    return path


def learnt(learner):
    return learner.columns.query("role == 'learnt'")["kind"].to_dict()


def test_one_rule_for_files_frames_and_live_rows(tmp_path):
    MIXED.to_csv(tmp_path / "t.csv", index=False)
    MIXED.to_parquet(tmp_path / "t.parquet")
    kinds = {"shop_id": "numeric", "price": "numeric", "country": "nominal", "text": "text"}
    expected = acl.evaluate(MIXED, ignore=IDS).accuracy
    pieces = [MIXED[start : start + 7] for start in range(0, len(MIXED), 7)]
    for source in (MIXED, pieces, tmp_path / "t.csv", tmp_path / "t.parquet"):
        stream = acl.read(source)
        assert stream.shown == IDS
        assert {c.name: c.kind for c in stream.columns[4:-1]} == kinds
        assert stream.to_frame()[["token", "text"]].equals(MIXED[["token", "text"]])
        assert acl.evaluate(source).accuracy == expected > 0.9
        learner = acl.ActiveLearner()
        with pytest.warns(UserWarning) as notes:
            requests = learner.observe(source, ignore="topic").requests
        assert learnt(learner) == kinds
        assert [note.category for note in notes].count(UserWarning) == 5
        assert requests["token"].tolist() == MIXED["token"][requests.index].tolist()


def test_an_arff_string_follows_the_same_rule(tmp_path):
    frame = MIXED[["token", "country", "text", "topic"]]
    result = acl.evaluate(write_strings(frame, tmp_path / "t.arff"))
    assert (result.provenance["shown"], result.provenance["text"]) == (["token"], ["text"])
    assert (result.accuracy, result.moa_command) == (acl.evaluate(frame).accuracy, None)


def test_the_user_overrules_the_rule():
    stream = acl.read(MIXED, text="country", show="price", nominal=["token", "text"])
    assert stream.names_of("text") == ["country"]
    assert stream.names_of("nominal") == ["token", "text", "topic"]
    assert stream.shown == ["row", "order_id", "link", "price"]
    with pytest.raises(ValueError, match="'text' is in two of"):
        acl.read(MIXED, text="text", nominal="text")


def test_rows_that_come_one_at_a_time_reach_the_same_verdicts():
    rows = MIXED[["token", "link", "country", "text"]][:500].to_dict("records")
    rows[0]["text"], rows[1]["text"] = "Hi", "Help!"
    learner = acl.ActiveLearner()
    with pytest.warns(UserWarning):
        for row in rows:
            learner.observe(row)
    assert learnt(learner) == {"country": "nominal", "text": "text"}
    assert learner.pending.to_dict("records") == rows


def test_the_commands_say_what_was_decided(tmp_path):
    MIXED.to_csv(path := tmp_path / "t.csv", index=False)
    printed = output(cli("run", path))
    assert "2 numeric, 1 nominal, 1 text columns" in printed
    assert "'row', 'order_id', 'token', 'link', not learnt" in printed
    asked = cli("ask", tmp_path / "p.db", path, "--ignore", "topic")
    assert "note: The column 'text' is learnt as text." in asked.stderr
    assert csv_rows(output(asked))[0]["link"] == "https://example.org/t/0"
    left_out = json.loads(output(cli("clusters", path, "--json", "--target", "TOPIC")))["left_out"]
    assert left_out == dict.fromkeys(IDS, "identifier") | {"text": "text", "topic": "class"}
    assert "cannot use text" in refusal(cli("run", "-", "--learner", "arf", input=TICKETS.to_csv()))


def test_the_pieces_of_a_worked_example():
    def count(*texts):
        return int((pieces_of(texts).sum(axis=0) == len(texts)).sum())

    assert count("ab") == 3 + 2 + 1 + 1  # " a", "ab", "b ", " ab", "ab ", " ab ", and the word.
    assert count("ab cd") == 2 * 7 + 1  # And their pair.
    assert count("ab cd", "cd ab") == 2 * 7
    assert count("\N{FULLWIDTH LATIN CAPITAL LETTER A}B ab", "ab") == 7
    assert (count(""), pieces_of(["ab", "cd"])[[1]].nnz) == (0, 7)


@pytest.mark.parametrize(
    "script",
    [
        {"alphabet": "абвгдежзийклмнопрстуфхцчшщыэюя"},
        {"alphabet": "".join(map(chr, range(0x4E00, 0x4F00))), "space": ""},
    ],
    ids=["cyrillic", "chinese"],
)
def test_text_is_learnt_in_any_script(script):
    assert acl.evaluate(tickets(**script)).accuracy > 0.95


def test_a_class_that_needs_both_the_text_and_a_number():
    frame = tickets(3000).assign(amount=np.random.default_rng(1).lognormal(size=3000))
    frame["queue"] = frame.pop("topic").where(frame["amount"] < 1.5, "manager")
    assert acl.evaluate(frame).accuracy > 0.88


def test_topics_that_drift_are_followed():
    frame = tickets(6000)
    frame.loc[2000:, "topic"] = frame["topic"].map(dict(zip("ABCD", "BCDA", strict=True)))
    assert acl.evaluate(frame, budget=0.2).curve["window_accuracy"].iloc[-1] > 0.9


@pytest.mark.parametrize("strategy", ["paced", "aclstream"])
def test_live_text_equals_evaluate_across_restarts(tmp_path, strategy):
    frame = TICKETS.assign(text=TICKETS["text"].mask(ROWS % 20 == 3))[:900]
    rows, labels = frame[["text"]], frame["topic"]
    expected = acl.evaluate(frame, strategy, warmup=100, round_size=50, keep_rows=True).rows
    predictions = []
    for start in range(0, len(frame), 50):
        with acl.ActiveLearner(tmp_path / "p.db", strategy, warmup=100) as learner:
            step = learner.observe(rows[start : start + 50], text="text")
            learner.teach(labels[step.requests.index])
            predictions += step.predictions.tolist()
    assert predictions[100:] == expected["prediction"].tolist()


def test_categories_can_become_text_with_their_labels():
    late, early = acl.ActiveLearner(), acl.ActiveLearner()
    late.learn(TICKETS[:300], nominal="text")
    early.learn(TICKETS[:300], text="text")
    late.learn(TICKETS[300:310], text="text")
    early.learn(TICKETS[300:310])
    assert late.predict_proba(TICKETS).equals(early.predict_proba(TICKETS))


def test_a_learner_that_cannot_use_text_says_so():
    frame = MIXED[["price", "text", "topic"]]
    with pytest.warns(match="'ddm-nb' cannot use text"):
        accuracy = acl.evaluate(frame, learner="ddm-nb").accuracy
    assert accuracy == acl.evaluate(frame, learner="ddm-nb", ignore="text").accuracy
    with pytest.warns(match="'ddm-nb' cannot use text"):
        acl.ActiveLearner(learner="ddm-nb").learn(frame, text="text")
    with pytest.raises(ValueError, match="there are no others"):
        acl.ActiveLearner(learner="ddm-nb").learn(TICKETS)


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the default model is given."""
    try:
        embedding.embedder(DEFAULT_MODEL)
    except OSError as error:
        pytest.skip(str(error))
    texts, embed_one = [], embedding.Embedder._embed_one
    monkeypatch.setattr(
        embedding.Embedder, "_embed_one", lambda *args: texts.append(args[1]) or embed_one(*args)
    )
    return texts


PETS = "dog cat horse rabbit puppy kitten hamster pony parrot goat".split()
FRUIT = "apple pear banana cherry mango peach grape lemon plum melon".split()
SENTENCES = pd.DataFrame(
    [
        (f"yesterday I looked at the {word} again", word in PETS)
        for pair in zip(PETS, FRUIT, strict=True)
        for word in pair
    ],
    columns=["text", "is_pet"],
)


def test_embeddings_know_words_that_were_never_taught(tmp_path, embedded):
    with acl.ActiveLearner(tmp_path / "p.db") as learner, warnings.catch_warnings(action="ignore"):
        learner.learn(SENTENCES[:10])
    acl.ActiveLearner(tmp_path / "p.db", embed=True).close()
    embedded.clear()
    learner = acl.ActiveLearner(tmp_path / "p.db")
    assert learner.predict(SENTENCES[10:]).tolist() == SENTENCES["is_pet"][10:].tolist()
    assert sorted(embedded) == sorted(SENTENCES["text"][10:]), "the labels are not embedded again"
    alone = learner.predict_proba(SENTENCES[10:11])
    assert alone.equals(learner.predict_proba(SENTENCES[10:]).iloc[:1])


def test_a_study_embeds_each_stream_once_and_equals_evaluate(embedded):
    runs = acl.compare(TICKETS[:150], "paced", budgets=0.2, seeds=2, embed=True).runs
    assert len(embedded) == 150
    assert runs["accuracy"][0] == acl.evaluate(TICKETS[:150], budget=0.2, embed=True).accuracy


def test_a_model_may_be_a_folder(tmp_path, embedded):
    network, tokenizer, _ = embedding._files(DEFAULT_MODEL)
    with pytest.raises(OSError, match=r"lacks tokenizer\.json"):
        acl.evaluate(SENTENCES, embed=tmp_path)
    (tmp_path / "model.onnx").symlink_to(network)
    (tmp_path / "tokenizer.json").symlink_to(tokenizer)
    assert (
        acl.evaluate(SENTENCES, embed=tmp_path).accuracy
        == acl.evaluate(SENTENCES, embed=True).accuracy
    )
