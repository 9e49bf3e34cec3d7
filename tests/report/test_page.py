"""The page, in Chromium."""

import pytest

START = "2024-01-01 start! Ozempic | Start Ozempic."
STOP = "stop! Ozempic why=adverse_event words=nausea | Stop Ozempic for nausea <img src=x onerror=alert(1)>."
GROUPS = [
    (12, START, f"2024-02-01 {STOP}"),
    (13, START, f"2024-04-01 {STOP}"),
    (30, START, "2024-09-01 continue Ozempic"),
]


@pytest.fixture
def opened(page, report, mention_file, cohort):
    def open_report(*options):
        made = report(mention_file(cohort(*GROUPS)), *options)
        made.requests = []
        page.on("request", lambda request: made.requests.append(request.url))
        page.goto(made.path.as_uri())
        return made

    return open_report


def test_it_loads_nothing_and_draws_its_figures(page, opened):
    made = opened()
    assert made.requests == [made.path.as_uri()]
    assert page.locator("#drugs tbody tr").inner_text().split() == ["semaglutide", "55", "25", "45%", "(33%–58%)"]
    assert page.locator("#reasons path.curve").bounding_box()["width"] > 200
    assert "not advice for care" in page.inner_text("#interactions")
    assert "CONFIDENTIAL" not in page.inner_text("body")


def test_a_table_downloads_from_the_page(page, opened, rows_of):
    made = opened()
    with page.expect_download() as download:
        page.click("a[download='curves.csv']")
    assert rows_of(download.value.path()) == made.curves != []


def test_a_link_opens_a_closed_card(page, opened):
    opened()
    assert not page.locator("#class-1").is_visible()
    page.click("#classes tbody a")
    assert page.locator("#class-1").is_visible()


@pytest.mark.parametrize("options", [(), ("--patients",)])
def test_it_fits_a_phone(page, opened, options):
    page.set_viewport_size({"width": 390, "height": 800})
    opened(*options)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_each_mark_leads_to_its_sentence_which_stays_text(page, opened):
    opened("--patients")
    assert "CONFIDENTIAL" in page.title() and page.locator(".confidential").is_visible()
    assert page.locator(".patient svg").count() == 55
    page.locator(".patient circle.stop").first.click()
    assert page.locator(":target mark").all_inner_texts() == ["Ozempic", "nausea"]
    assert "<img src=x" in page.inner_text(":target") and page.locator("img").count() == 0
