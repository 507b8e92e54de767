"""The owner's page, in headless Chromium."""

import pandas as pd
from playwright.sync_api import expect
from serving import TOKEN, Tab, records
from support import tickets


def drop(page, content, place=0):
    file = {"name": "rows.csv", "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").nth(place).set_input_files(file)


def test_from_nothing_to_a_labelling_link(serve, visit):
    server, frame = serve(), tickets(200).assign(größe=[1, 2] * 100, ticket=range(500, 700))
    page = visit(f"{server.site}/#token={TOKEN}")
    drop(page, frame.to_csv(index=False, sep=";").encode("cp1252"))
    expect(page.get_by_role("alert")).to_contain_text("not UTF-8")
    expect(page.get_by_role("button", name="Start the project")).to_be_disabled()
    page.get_by_label("Encoding").select_option("cp1252")
    expect(page.get_by_text("rows.csv has 200 rows and 4 columns.")).to_be_visible()
    page.get_by_label("Use of größe").select_option("Learn as categories")
    expect(page.get_by_role("row", name="größe").locator(".tag")).to_have_text("categories")
    page.get_by_label("Use of ticket").select_option("The row's key")
    page.get_by_label("Or take them from a column").select_option("topic (4)")
    page.get_by_label("Budget, in percent").fill("7")
    page.get_by_label("Goal").select_option("find")
    page.get_by_label("Class to find").select_option("C")
    expect(page.get_by_text("at most 51 labels for 200 rows")).to_be_visible()
    page.get_by_role("button", name="Start the project").click()
    expect(page.get_by_label("Labelling link")).to_have_value(server.link)
    expect(page.get_by_text("Nobody has labelled yet")).to_be_visible()
    with server.learner() as learner:
        status, columns = learner.status(), learner.columns
    assert (status.budget, status.find, list(status.class_counts)) == (0.07, "C", list("ABCD"))
    assert columns["role"].tolist() == ["learnt", "ignored", "learnt", "key"]
    assert columns["kind"]["größe"] == "nominal"


def test_starting_with_no_file_after_signing_in(serve, visit):
    page = visit(f"{(server := serve()).site}/#token={server.hub.labelling_token}")
    expect(page.get_by_role("alert")).to_have_text("That token can only label.")
    page.get_by_label("API token").fill(TOKEN)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="No file").click()
    page.get_by_label("Classes").fill("fine\n fraud \n\n")
    page.get_by_label("Ask for").select_option("quota")
    page.get_by_role("button", name="Start the project").click()
    expect(page.get_by_text("quota 20")).to_be_visible()
    assert server.get("labelling")["classes"] == ["fine", "fraud"]
    server.stop()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")


def test_watching_reviewing_downloading_and_changing_settings(serve, visit):
    server, frame = serve(warmup=100, budget=0.5, classes=list("ABCD")), tickets(400)
    truth = frame.pop("topic")
    for start in range(0, 400, 100):
        ids = [
            r["request_id"]
            for r in server.post("rows", records(frame[start : start + 100]))["requests"]
        ]
        server.post("labels?by=<b>Ann", [{"request_id": id, "label": truth[id]} for id in ids])
    Tab(server, "Bo", size=0).do("answer", 5, "A" if truth[5] != "A" else "B")
    status, page = server.get("status"), visit(f"{server.site}/#token={TOKEN}")
    expect(page.locator(".tile").first).to_contain_text(f"{status['recent_accuracy']:.1%}")
    expect(page.locator(".chart .band")).to_be_visible()
    expect(page.locator(".recall .bar")).to_have_count(4)
    expect(page.get_by_role("row", name="<b>Ann")).to_contain_text(str(status["labels_taught"]))

    page.get_by_role("link", name="Review").last.click()
    page.locator(".case").first.get_by_role("button", name=f"Change to {truth[5]}").click()
    expect(page.get_by_text(f"Changed to {truth[5]}.")).to_be_visible()

    page.get_by_role("link", name="Data").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download labels").click()
    labels = pd.read_csv(download.value.path(), index_col="request_id")["label"]
    assert labels.to_dict() == truth[labels.index].to_dict() and 5 in labels
    with page.expect_download() as download:
        drop(page, frame.to_csv(index=False).encode())
    assert (pd.read_csv(download.value.path())["prediction"] == truth).mean() > 0.9
    drop(page, b"other\n1.5\n", place=1)
    expect(page.get_by_text("lack the column 'text'")).to_be_visible()

    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Show the model's guess").check()
    page.get_by_label("Most labels in all").fill("900")
    page.get_by_role("button", name="Save the settings").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    settings = server.get("project")["settings"]
    assert (settings["show_guess"], settings["max_labels"], settings["budget"]) == (True, 900, 0.5)


def test_another_sites_page_cannot_feed_rows(serve, browser):
    server, other = serve(), serve("other.db")
    page = browser.new_page()
    page.route("**/own-page", lambda route: route.fulfill(body="", content_type="text/html"))
    page.goto(f"{other.site}/own-page")
    feed = """([site, token]) => fetch(`${site}/api/rows`, {
        method: "POST", body: '[{"x": 1.5}]', headers: {Authorization: `Bearer ${token}`},
    }).then((reply) => reply.status, () => "blocked")"""
    assert [page.evaluate(feed, [each.site, TOKEN]) for each in (server, other)] == ["blocked", 200]
    assert server.get("status")["rows_seen"] == 0
    page.close()
