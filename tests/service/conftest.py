import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import Server

PATIENCE_MILLISECONDS = 30_000


@pytest.fixture
def serve(tmp_path):
    servers = []

    def start(name="project.db", **options):
        servers.append(Server(tmp_path / name, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "The pages are tested in Chromium: install it, or give its path in CHROMIUM."
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=chromium, args=arguments)


@pytest.fixture
def visit(browser):
    """Open an address as a new person. A script error or a call to another site fails it."""
    contexts, faults = [], []

    def open(address, **device):
        contexts.append(context := browser.new_context(**device))
        site = address[: address.index("/", len("http://"))]
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda call: site in call.url or faults.append(call.url))
        (page := context.new_page()).goto(address)
        return page

    yield open
    for context in contexts:
        context.close()
    assert not faults
