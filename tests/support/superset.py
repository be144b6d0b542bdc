import json
from contextlib import contextmanager

from tests.support.browser import open_page

TABS = ("Overview", "Acquisition and attribution", "Behaviour", "Data quality")


@contextmanager
def open_dashboard(warehouse, **environment):
    """The page, logged in, with each chart's answer from the server in `page.answers`."""
    process = warehouse.start("dashboard", **environment)
    try:
        url = process.stdout.readline().strip()
        assert url, process.stderr.read()
        with open_page(1400, 1500) as page:
            page.answers = []
            page.on("response", lambda r: "/chart/data" in r.url and page.answers.append(r))
            page.goto(url)
            page.locator("#username").fill("admin")
            login = json.loads((warehouse.home / "superset" / "login.json").read_text())
            page.locator("#password").fill(login["admin"])
            page.locator("[type=submit]").click()
            page.get_by_role("tab", name=TABS[0]).wait_for()
            yield page
    finally:
        process.terminate()
        process.wait()


def show_tab(page, name):
    """The text of each of the tab's charts by its title, once they are drawn."""
    page.get_by_role("tab", name=name).click()
    charts = page.locator(".chart-slice:visible")
    page.wait_for_timeout(1000)
    charts.first.wait_for()
    for chart in charts.all():
        chart.locator(".slice_container *, [role=alert], .ant-empty").first.wait_for(
            state="attached"
        )
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(1000)
    return {
        chart.locator(".header-title").first.inner_text(): chart.locator(
            ".dashboard-chart"
        ).inner_text()
        for chart in charts.all()
    }


def show_dates(page, first, end):
    """Load the page anew with the date filter set, and forget the earlier answers."""
    dates = f"'{first} : {end}'"
    state = f"extraFormData:(time_range:{dates}),filterState:(value:{dates})"
    page.wait_for_load_state("networkidle")
    page.answers.clear()
    page.goto(
        f"{page.url.partition('?')[0]}?native_filters=(NATIVE_FILTER-date:(id:NATIVE_FILTER-date,{state}))"
    )
