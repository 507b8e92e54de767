"""Who may call what, and what a call can never make the server do."""

import http.client
import re

import pytest
from serving import TOKEN, Server, Tab, numbered

from pyaclmoa.service import guard
from pyaclmoa.service.app import PAGES


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("guard") / "project.db")
    server.post("rows", numbered(5))
    yield server
    server.stop()


def every_call(server):
    paths = server.http.get("/openapi.json").json()["paths"]
    return [
        (method.upper(), path.removeprefix("/api/")) for path in paths for method in paths[path]
    ]


def test_the_description_has_the_pipelines_calls_and_their_bodies(server):
    promised = [("POST", "rows"), ("POST", "labels"), ("POST", "predict")]
    assert {*promised, ("GET", "requests"), ("GET", "status")} < set(every_call(server))
    rows = server.http.get("/openapi.json").json()["paths"]["/api/rows"]["post"]
    assert rows["requestBody"]["content"]["application/json"]["schema"]["type"] == "array"
    assert rows["security"]


@pytest.mark.parametrize("token", [None, "wrong", TOKEN[:-1], TOKEN + "x"])
def test_every_call_needs_a_token(server, token):
    for method, path in every_call(server):
        assert server.send(method, path, [], token=token).status_code == 401, path


def test_the_labelling_link_can_only_label(server):
    token = server.hub.labelling_token
    for method, path in every_call(server):
        status = server.send(method, path, [], token=token).status_code
        assert (status == 403) == (path != "labelling"), path


def test_a_labelling_link_outlives_a_restart_until_it_is_replaced(serve):
    old = (server := serve()).hub.labelling_token
    server.stop()
    server = serve()
    assert server.send("GET", "labelling", token=old).status_code == 200
    new = server.post("labelling-token")["labelling_token"]
    statuses = [server.send("GET", "labelling", token=each).status_code for each in (old, new)]
    assert statuses == [401, 200]


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ],
)
def test_other_sites_are_refused_even_with_the_token(server, headers):
    for method in ("POST", "OPTIONS"):
        reply = server.send(method, "rows", numbered(1), headers=headers)
        assert reply.status_code == 403
        assert not any(name.startswith("access-control") for name in reply.headers)
    assert server.send("GET", "status", headers={"Origin": server.site}).status_code == 200


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        ("rows", guard.LARGEST_BODY),
        ("files", guard.LARGEST_FILE),
        ("labelling", guard.LARGEST_VISIT),
    ],
)
def test_a_large_body_is_refused_before_any_of_it_is_sent(server, path, limit):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=10)
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Length": limit + 1}
    connection.request("POST", f"/api/{path}?name=a.csv", headers=headers)
    reply = connection.getresponse()
    assert reply.status == 413
    assert f"{limit >> 20} MB" in reply.read().decode()


@pytest.mark.parametrize("path", ["rows", "respell"])
def test_a_body_of_unstated_length_has_the_same_limit(server, monkeypatch, path):
    monkeypatch.setattr(guard, "LARGEST_BODY", 1000)
    assert server.send("POST", path, content=iter([b" " * 600] * 2)).status_code == 413


def test_no_call_names_a_file_or_a_module(server, tmp_path):
    (file := tmp_path / "own.csv").write_text("request_id,x,label\n0,0.5,a\n")
    for path in ("rows", "labels", "predict"):
        for body in (str(file), [str(file)], "demo"):
            server.refusal(path, body)
    for name in ("learner", "strategy", "embed"):
        assert name in server.refusal("settings", {name: "json:loads"}, "PATCH")
    path = server.upload(b"x\n1.5\n", name=str(file))
    assert server.post(f"{path}/preview", {})["columns"][0]["examples"] == ["1.5"]
    assert "encoding" in server.refusal(f"{path}/preview", {"reading": {"encoding": "idna"}})
    assert file.read_text().startswith("request_id")
    assert server.get("status")["rows_seen"] == 5


def test_downloads_keep_formulas_as_text(serve):
    server = serve()
    server.add(b"note,x\n=1+1,-1.5\n", {"show": ["note"]})
    Tab(server, "ann").do("answer", 0, "@cmd")
    for name in ("labels.csv", "predictions.csv"):
        assert server.table(name).loc[0, ["note", "x", "label"]].tolist() == [
            "'=1+1",
            "-1.5",
            "'@cmd",
        ]


def test_the_pages_may_load_nothing_from_outside(server):
    for path in ("/", "/label"):
        policy = server.http.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
    text = "".join(file.read_text("utf-8") for file in PAGES.rglob("*.*"))
    assert set(re.findall(r"https?://[\w.]+", text)) == {"http://www.w3.org"}  # SVG's namespace.
    assert server.http.get("/docs").status_code != 200
