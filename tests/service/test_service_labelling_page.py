"""The labelling page, in headless Chromium."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect
from serving import Tab

PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def started(serve):
    def start(classes=("ham", "spam"), rows=8, **options):
        server = serve(classes=classes, **options)
        texts = [f"this is the text of message number {n}" for n in range(rows)]
        server.post("rows", [{"body": text} for text in texts])
        return server

    return start


@pytest.fixture
def enter(visit):
    def enter(server, name="Ann", **device):
        page = visit(server.link, **device)
        expect(page.get_by_label("Your name")).to_be_focused()
        page.keyboard.type(f"{name}\n")
        expect(page.locator(".stage")).not_to_contain_text("Fetching")
        return page

    return enter


def shows(page, number):
    expect(page.locator(".text")).to_have_text(f"this is the text of message number {number}")


def saved(page):
    expect(page.locator(".saved")).to_have_text("All saved")


def test_keys_choose_skip_and_undo_to_the_end(started, enter):
    page = enter(server := started(rows=4))
    assert "token" not in page.url
    for number, key in [(0, "1"), (1, "1"), (2, "ArrowLeft"), (1, "2"), (2, "s"), (3, "2")]:
        shows(page, number)
        page.keyboard.press(key)
    expect(page.locator(".stage")).to_contain_text("You skipped 1 row.")
    assert server.answers() == {0: ("ham", "Ann"), 1: ("spam", "Ann"), 3: ("spam", "Ann")}
    page.keyboard.press("Enter")
    shows(page, 2)
    expect(page.locator(".guess")).to_be_hidden()
    server.set(show_guess=True, instructions="Newsletters are ham.")
    page.keyboard.press("1")
    expect(page.locator(".stage")).to_contain_text("Nothing to label")
    server.post("rows", [{"body": "this is the text of message number 4"}])
    shows(page, 4)
    expect(page.locator(".guess b")).to_contain_text("am")
    expect(page.get_by_text("Newsletters are ham.")).to_be_visible()


def test_typing_finds_one_of_150_classes(started, enter):
    classes = [f"topic_{n}" for n in range(147)] + ["card_lost", "lost", "Café"]
    page = enter(server := started(classes))
    page.keyboard.type("\nnothing\n")
    expect(page.get_by_text("No class matches")).to_be_visible()
    page.keyboard.press("Escape")
    for number, typed in enumerate(["lost", "lo ca", "cafe", "topic 14"]):
        shows(page, number)
        page.keyboard.type(f"{typed}\n")
    shows(page, 4)
    page.keyboard.type("lost")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    saved(page)
    labels = [label for label, _ in server.answers().values()]
    assert labels == ["lost", "card_lost", "Café", "topic_14", "card_lost"]


def test_digits_are_their_own_keys_and_a_held_key_answers_once(started, enter):
    page = enter(server := started([0, 1]))
    for _ in range(3):
        page.keyboard.down("1")
    page.keyboard.up("1")
    shows(page, 1)
    page.keyboard.press("0")
    saved(page)
    assert server.answers() == {0: (1, "Ann"), 1: (0, "Ann")}


def test_renaming_a_class_moves_no_key(started, enter):
    page = enter(server := started())
    shows(page, 0)
    server.post("respell", {"old": "ham", "new": "wanted"})
    page.keyboard.press("2")
    expect(page.get_by_role("option")).to_have_text(["1wanted", "2spam"])


def test_labellers_name_the_classes_if_the_owner_has_not(started, enter):
    page = enter(server := started(classes=()))
    page.keyboard.type("refund\n")
    expect(page.get_by_role("option", name="refund")).to_be_visible()
    page.keyboard.press("1")
    saved(page)
    assert server.answers() == {0: ("refund", "Ann"), 1: ("refund", "Ann")}


def test_a_closed_tab_gives_its_rows_back(started, enter):
    ann = enter(server := started(rows=3))
    shows(ann, 0)
    bo = enter(server, "Bo")
    expect(bo.locator(".stage")).to_contain_text("Others are working")
    ann.close(run_before_unload=True)
    shows(bo, 0)


def test_a_tab_left_idle_gives_its_rows_back_until_its_labeller_returns(started, enter):
    page = enter(server := started())
    shows(page, 0)
    page.clock.set_fixed_time(datetime.now() + timedelta(minutes=11))
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    assert Tab(server, "bo").held == [0, 1]
    page.keyboard.press("Enter")
    shows(page, 2)


def test_a_lost_connection_loses_no_answer_even_if_the_tab_is_closed(started, enter, serve):
    page = enter(server := started())
    shows(page, 0)
    server.stop()
    for number, key in [(0, "1"), (1, "1"), (2, "u"), (1, "2")]:
        shows(page, number)
        page.keyboard.press(key)
    expect(page.get_by_role("alert").first).to_contain_text("No connection. 2 answers are safe")
    again = page.context.new_page()
    page.close()
    server = serve(port=server.port)
    again.goto(f"{server.site}/label")
    expect(again.locator(".text")).to_be_visible()
    assert server.answers() == {0: ("ham", "Ann"), 1: ("spam", "Ann")}


def test_an_answer_whose_reply_is_lost_counts_once(started, enter):
    page = enter(server := started())
    shows(page, 0)
    page.route("**/api/labelling", lambda route: route.fetch() and route.abort())
    page.keyboard.press("2")
    expect(page.get_by_role("alert").first).to_contain_text("1 answer is safe")
    assert server.answers() == {0: ("spam", "Ann")}
    page.unroute_all(behavior="ignoreErrors")
    saved(page)
    assert len(server.learner().history) == 1


def test_a_row_that_another_has_answered_is_taken_away_with_a_word(started, enter):
    page = enter(server := started())
    shows(page, 0)
    Tab(server, "bo", size=0).do("answer", 0, "ham")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_text("Row 0 no longer needs you")).to_be_visible()
    shows(page, 1)


def test_users_text_stays_text_and_only_web_addresses_are_links(serve, enter):
    markup = "<img src=x onerror=alert(1)>"
    server = serve(classes=[markup, "b"])
    lines = [
        f"body,page,script,{markup}",
        f"{markup} (see https://example.org/a?b=1).,http://example.org/2,javascript:alert(1),3",
    ]
    server.add("\n".join(lines).encode(), {"text": ["body"], "show": ["page", "script"]})
    page = enter(server, markup)
    expect(page.locator(".text")).to_contain_text(markup)
    links = page.locator("a").evaluate_all("links => links.map(link => link.href)")
    assert links == ["https://example.org/a?b=1", "http://example.org/2"]
    assert page.locator("img").count() == 1  # The logo.
    text, shown = (page.locator(part).bounding_box() for part in (".text", ".shown"))
    assert shown["x"] >= text["x"] + text["width"]


@pytest.mark.parametrize("classes", [3, 150])
def test_it_fits_a_phone(serve, enter, classes):
    server = serve(classes=[f"a_rather_long_name_of_a_class_{n}" for n in range(classes)])
    server.post("rows", [{"body": f"{n} " + "words and " * 200 + "x" * 300} for n in range(3)])
    page = enter(server, **PHONE)
    choice = page.get_by_role("option").nth(2)
    expect(choice).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert choice.bounding_box()["height"] >= 44
    choice.tap()
    saved(page)
    assert server.answers() == {0: ("a_rather_long_name_of_a_class_2", "Ann")}


def test_a_wrong_link_says_so(serve, visit):
    page = visit(f"{serve().site}/label#token=wrong")
    expect(page.get_by_text("This link does not work")).to_be_visible()
