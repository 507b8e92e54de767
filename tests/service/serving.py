"""A server in this process, and the calls that the tests make of it."""

import io
import itertools
import socket
import threading

import httpx
import pandas as pd
import uvicorn

import pyaclmoa as acl
from pyaclmoa.service.app import make_app
from pyaclmoa.service.hub import Hub

TOKEN = "the-owners-token"
_ids = itertools.count()


class Server:
    def __init__(self, path, port=0, **options):
        self.path, self.hub = path, Hub(path, TOKEN, options)
        listener = socket.create_server(("127.0.0.1", port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.port = listener.getsockname()[1]
        self.site = f"http://127.0.0.1:{self.port}"
        self._server = uvicorn.Server(
            uvicorn.Config(make_app(self.hub), log_config=None, timeout_graceful_shutdown=1)
        )
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        self.http = httpx.Client(base_url=self.site, timeout=60, trust_env=False, verify=False)

    def stop(self):
        self.http.close()
        self._server.should_exit = True
        self._thread.join()
        self.hub.close()

    @property
    def link(self):
        return f"{self.site}/label#token={self.hub.labelling_token}"

    def send(self, method, path, body=None, token=TOKEN, headers=None, **options):
        headers = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
        return self.http.request(method, f"/api/{path}", json=body, headers=headers, **options)

    def call(self, method, path, body=None, **options):
        reply = self.send(method, path, body, **options)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def set(self, **settings):
        return self.call("PATCH", "settings", settings)["settings"]

    def refusal(self, path, body=None, method="POST", **options):
        reply = self.send(method, path, body, **options)
        assert reply.status_code == 422, reply.text
        return reply.json()["detail"]

    def upload(self, content, name="rows.csv"):
        return f"files/{self.post('files', params={'name': name}, content=content)['file']}"

    def add(self, content, reading=None, **settings):
        addition = {"reading": reading or {}, "settings": settings}
        return self.post(f"{self.upload(content)}/add", addition)

    def table(self, path, method="GET", body=None):
        reply = self.send(method, path, body)
        assert reply.is_success, reply.text
        return pd.read_csv(io.BytesIO(reply.content), dtype=str, keep_default_na=False)

    def learner(self):
        """Another handle on the store, as the commands would open."""
        return acl.ActiveLearner(self.path)

    def answers(self):
        """Each labelled request's label, with the name on its latest answer."""
        with self.learner() as learner:
            latest = learner.history.groupby(level=0).last()
            return {id: (label, latest["by"][id]) for id, label in learner.labels["label"].items()}


class Tab:
    """A labeller's tab, without a browser."""

    def __init__(self, server, name, size=2):
        self.server, self.name, self.size, self.tab = server, name, size, f"tab {next(_ids)}"
        self.held = []
        self.visit()

    def action(self, kind, id, label=None):
        return {
            "id": f"{next(_ids)}",
            "by": self.name,
            "kind": kind,
            "request_id": id,
            "label": label,
        }

    def visit(self, *actions):
        visit = {"tab": self.tab, "by": self.name, "holding": self.held, "size": self.size}
        token = self.server.hub.labelling_token
        self.hand = self.server.post("labelling", visit | {"actions": actions}, token=token)
        self.held = [row["request_id"] for row in self.hand["rows"]]
        return self.hand

    def do(self, kind, id, label=None):
        return self.visit(self.action(kind, id, label))

    def cells(self):
        return {cell["column"]: cell["value"] for cell in self.hand["rows"][0]["cells"]}


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def numbered(count, start=0):
    return [{"x": x + 0.5} for x in range(start, start + count)]
