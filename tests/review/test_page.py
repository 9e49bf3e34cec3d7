"""The page in real Chromium, used with the keyboard. Keys are sent with no pause, as by a very quick typist."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from medtrail.reading.labelled import read_labelled
from medtrail.records import Label

TWO = "[Lisinopril|stop why=adverse_event words=cough] was stopped for cough. Takes [metformin|continue] and fish oil."


def press(page, *keys):
    """Press keys, or type what follows `=`, and wait until the page has acted on them all."""
    for key in keys:
        page.keyboard.type(key[1:]) if key.startswith("=") else page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]")


def visit(page, address, *keys):
    page.goto(address)
    page.wait_for_selector(".card")
    press(page, *keys)


def tags(page):
    return page.locator("mark[data-tag]").evaluate_all("marks => marks.map(m => `${m.textContent} ${m.dataset.tag}`)")


def test_one_key_accepts_and_a_few_correct(page, make_project, serve):
    folder = make_project(TWO)
    visit(page, serve(folder, "--reviewer", "A").address, "i")
    expect(page.locator("h1")).to_have_text("Kept for validation")
    press(page, "y")
    assert tags(page) == ["Lisinopril stop", "metformin continue"]
    expect(page.locator(".subject")).to_contain_text("stop adverse event cough")
    expect(page.locator(".text .reason")).to_have_text("cough")

    press(page, "Enter", "h", "4", "/", "=tak", "Enter", "w", "/", "=fish o", "Enter", "c", "k", "u", "Enter", "Enter")
    expect(page.locator("h1")).to_have_text("Nothing is left to do here")
    assert read_labelled(folder)[0].labels == (
        Label(0, 10, "drug", "stop", "adverse_event", 27, 32),
        Label(40, 49, "drug", "hold", "procedure", 34, 39),
        Label(54, 62, "supplement", "continue"),
    )
    with closing(sqlite3.connect(folder / "review.sqlite")) as database:
        assert database.execute("SELECT DISTINCT reviewer, decided_at > '2025' FROM decisions").fetchall() == [("A", 1)]


def test_undo_goes_back_through_notes_and_outlasts_a_reload(page, make_project, serve):
    visit(page, serve(make_project(TWO, "Takes [digoxin|continue].")).address, "i", "y", "x", "Shift+Enter")
    assert tags(page) == ["digoxin continue"]
    page.reload()
    page.wait_for_selector("mark")
    press(page, "u", "Control+z")
    assert tags(page) == ["Lisinopril stop", "metformin continue"]
    expect(page.locator("mark.checked")).to_have_count(0)
    expect(page.locator("#progress")).to_have_text("0 of 2 notes")


def test_offsets_count_code_points_and_carriage_returns(page, make_project, serve):
    text = "😀 e\u0301 𝒳\r\n\r\nOn [warfarin|continue] 👩‍⚕️\rStopped   zorblax\r\nfor 🤢 nausea (İ)."
    folder = make_project(text)
    visit(page, serve(folder).address, "i", "y")
    assert tags(page) == ["warfarin continue"]
    box = page.evaluate(
        """() => {
        const [node, range] = [document.querySelector(".text").lastChild, new Range()];
        range.setStart(node, node.data.indexOf("zorblax"));
        range.setEnd(node, node.data.indexOf("zorblax") + 7);
        return range.getBoundingClientRect().toJSON() }"""
    )
    page.mouse.dblclick(box["x"] + 10, box["y"] + 5)
    press(page, "s", "/", "=naus", "Enter", "1", "Shift+Enter")
    (labelled,) = read_labelled(folder)
    text, added = labelled.note.text, labelled.labels[1]
    assert (text[added.start : added.end], text[added.reason_start : added.reason_end]) == ("zorblax", "nausea")


def test_markup_stays_text_and_nothing_comes_from_outside(page, make_project, serve):
    markup = '<img src=x onerror="document.title=1"></div><script>document.title=1</script> &amp; '
    address = serve(make_project(f"{markup}[<b>Lasix</b>|stop]"), "--reviewer", "<i>A</i>").address
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    visit(page, address, "i", "y")
    assert page.locator(".text").text_content() == f"{markup}<b>Lasix</b>"
    assert (page.title(), page.locator("img, .text b, i").count()) == ("medtrail review", 0)
    page.goto(address.replace("/?", "/report.html?"))
    expect(page.locator("header")).to_have_css("color", "rgb(255, 255, 255)")
    assert all(url.startswith(address.split("?")[0]) for url in requests)
    assert complaints == []


def test_two_people_validate_blind_and_settle(page, make_project, serve):
    folder = make_project(TWO)
    visit(page, serve(folder, "--reviewer", "A").address, "v")
    assert page.locator("mark").count() == 0
    lisinopril, metformin = ("/", "=lis", "Enter"), ("/", "=met", "Enter", "c")
    press(page, *lisinopril, "s", "1", *metformin, "Shift+Enter", "Escape", "n", "=Second one", "Enter", "v")
    assert page.locator("mark").count() == 0
    press(page, *lisinopril, "h", *metformin, "/", "=fish oil", "Enter", "c", "Shift+Enter", "Escape", "s")
    assert tags(page) == ["Lisinopril ?", "metformin continue", "fish oil ?"]
    expect(page.locator("button.opinion")).to_contain_text(["stop adverse event", "hold unknown"])

    press(page, "1", "2", "Enter", "Escape")
    with page.expect_download() as download:
        page.get_by_text("Export labels").click()
    exported = json.loads(download.value.path().read_text())
    assert [mention["event"] for mention in exported["mentions"]] == ["stop", "continue", "continue"]
    with page.expect_popup() as report:
        page.get_by_text("Validation report").click()
    expect(report.value.locator("main")).to_contain_text("Agreement of A and Second one")
    expect(report.value.locator("main")).not_to_contain_text("Provisional")


def test_words_that_are_not_found_change_nothing(page, make_project, serve):
    visit(page, serve(make_project(TWO)).address, "i", "y", "/", "=zzz", "Enter", "c")
    assert tags(page) == ["Lisinopril stop", "metformin continue"]


def test_a_second_tab_adds_to_the_first_and_overwrites_nothing(page, make_project, serve):
    folder = make_project(TWO)
    address, second = serve(folder).address, page.context.new_page()
    visit(page, address, "i", "y")
    visit(second, address, "i")
    press(page, "p")
    press(second, "Enter")
    expect(second.locator("#message")).to_contain_text("changed in another tab")
    assert tags(second)[0] == "Lisinopril past"
    press(second, "ArrowDown", "i")
    press(page, "3", "Shift+Enter")
    assert [(one.event, one.reason) for one in read_labelled(folder)[0].labels] == [
        ("past", "ineffective"),
        ("increase", ""),
    ]


def test_a_killed_server_loses_nothing(page, make_project, serve):
    folder = make_project(TWO)
    server = serve(folder, "--reviewer", "A")
    visit(page, server.address, "v", "/", "=lis", "Enter", "p")
    server.process.kill()
    server.process.wait()
    press(page, "c")
    expect(page.locator("#message")).to_contain_text("Not saved")
    assert tags(page) == ["Lisinopril past"]
    visit(page, serve(folder).address, "v")
    assert tags(page) == ["Lisinopril past"]


@pytest.mark.parametrize("by_mouse", [False, True])
def test_a_patients_episodes(page, make_project, serve, by_mouse):
    folder = make_project("p1 2024-03-01: Stopped [warfarin|stop].", "p1 2024-01-01: Takes [warfarin|continue].")
    visit(page, serve(folder, "--drug", "Coumadin").address, "e")
    expect(page.locator(".text")).to_have_text(["Takes warfarin.", "Stopped warfarin."])
    press(page, "s", "5", "ArrowDown", "t", "a", "h", "d", "=3/4/24", "Enter")
    expect(page.locator("#message")).to_contain_text("Write the date as")
    press(page, "Escape", "d", "=2024/6")
    if by_mouse:
        page.get_by_role("button", name="Finish patient").click()
    press(page, *([] if by_mouse else ["Enter", "Enter"]), "ArrowLeft")
    expect(page.locator(".state")).to_have_text("Finished")
    expect(page.locator(".episode")).to_have_text(
        ["warfarin stopped access, 2024-03-01", "warfarin held unknown, 2024-06-01"]
    )
