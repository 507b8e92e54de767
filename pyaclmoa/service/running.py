"""Start the server, and say where to find it."""

import gc
import re
import secrets
import socket
import sys
from contextlib import closing
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import uvicorn

from pyaclmoa.bridge import jvm
from pyaclmoa.service.app import make_app
from pyaclmoa.service.hub import Hub

SHORTEST_PUBLIC_TOKEN = 16
# A thread gives up the interpreter at each SQL statement. With Python's default of 5 ms, an answer
# would wait that long dozens of times while another thread was computing.
SWITCH_SECONDS = 0.0002


def run(path: Path, host: str, port: int, token: str | None, options: dict[str, Any]) -> None:
    with _listening(host, port) as listener:
        address, port = listener.getsockname()[:2]
        is_public = not ip_address(address).is_loopback
        if token:
            _check(token, is_public)
        jvm.start()
        with closing(Hub(path, token or secrets.token_urlsafe(24), options)) as hub:
            host = socket.gethostname() if ip_address(address).is_unspecified else host
            site = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
            print(_welcome(hub, site, bool(token), is_public), flush=True)
            config = uvicorn.Config(
                make_app(hub),
                log_level="warning",
                server_header=False,
                timeout_keep_alive=75,
                timeout_graceful_shutdown=5,
            )
            _shorten_pauses()
            uvicorn.Server(config).run([listener])


def _shorten_pauses() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.freeze()


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host or "127.0.0.1", port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise OSError(
            f"Cannot listen on {host}, port {port} ({cause}): give another --host or --port."
        ) from error
    # Connections inherit this. Without it, each reply waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _check(token: str, is_public: bool) -> None:
    if not re.fullmatch(r"[!-~]+", token):
        raise ValueError("PYACLMOA_TOKEN has a space or a character outside ASCII: remove it.")
    if is_public and len(token) < SHORTEST_PUBLIC_TOKEN:
        raise ValueError(
            f"PYACLMOA_TOKEN has {len(token)} characters, and other machines could guess it: "
            f"give {SHORTEST_PUBLIC_TOKEN} or more, or unset it to have one made."
        )


def _welcome(hub: Hub, site: str, is_token_given: bool, is_public: bool) -> str:
    # A token that was given stays out of the output, which often ends up in a log.
    fragment = "" if is_token_given else f"#token={hub.owner_token}"
    lines = [
        f"Serving {hub.path} until Ctrl-C.",
        f"Owner's page    {site}/{fragment}",
        f"Labelling link  {site}/label#token={hub.labelling_token}",
        f"API token       {'as in PYACLMOA_TOKEN' if is_token_given else hub.owner_token}",
    ]
    if is_public:
        lines.append("Other machines can connect, and nothing is encrypted: put TLS in front.")
    return "\n".join(lines)
