"""The dashboard as a user has it, in Chromium."""

import json
from contextlib import contextmanager

from tests.support.browser import open_page

TABS = ("Overview", "Acquisition and attribution", "Money", "Behaviour", "Data quality")
NOTICE = "State of the marts"

# What each chart shows, by its title: a tile's text, a table's visible rows, or else its plain text.
_READ_CHARTS = """() => {
    const isShown = element => element.checkVisibility({visibilityProperty: true});
    const charts = [...document.querySelectorAll('.chart-slice')].filter(isShown);
    const drawn = '.header-line, canvas, tbody tr, [role=alert], .ant-empty, .superset-legacy-chart-big-number';
    const isDrawn = chart => !chart.querySelector('.loading') && [...chart.querySelectorAll(drawn)].some(isShown);
    return charts.length > 1 && charts.every(isDrawn) && Object.fromEntries(charts.map(chart => {
        const rows = [...chart.querySelectorAll('tbody tr')].filter(isShown);
        const face = chart.querySelector('.header-line, [role=alert]') ?? chart.querySelector('.dashboard-chart');
        const cells = rows.map(row => [...row.cells].map(cell => cell.innerText));
        return [chart.dataset.testChartName.split(" (")[0], rows.length ? cells : face.innerText];
    }));
}"""


@contextmanager
def running_dashboard(warehouse, **environment):
    """Gives the process, with its address in `url`."""
    process = warehouse.start("dashboard", **environment)
    try:
        process.url = process.stdout.readline().strip()
        assert process.url, process.stderr.read()
        yield process
    finally:
        process.terminate()
        process.wait()


def first_password(warehouse):
    return json.loads((warehouse.home / "superset" / "login.json").read_text())["admin"]


class Dashboard:
    def __init__(self, page, url, password):
        self.page, self.url = page, url
        # The server's newest answer for each chart, by the chart's number.
        self.answers, self._waiting = {}, set()
        page.on(
            "request", lambda request: "/chart/data" in request.url and self._waiting.add(request)
        )
        page.on("requestfailed", lambda request: self._waiting.discard(request))
        page.on("requestfinished", self._answered)
        # A late answer to the login page could replace the cookie of the new session.
        page.goto(url, wait_until="networkidle")
        page.locator("#username").fill("admin")
        page.locator("#password").fill(password)
        page.locator("[type=submit]").click()
        page.get_by_role("tab", name=TABS[0]).wait_for()

    def _answered(self, request):
        if request in self._waiting:
            chart = request.post_data_json.get("form_data") or {}
            self.answers[chart.get("slice_id") or chart.get("native_filter_id")] = (
                request.response()
            )
            self._waiting.discard(request)

    def charts(self):
        """Those that are in sight, once they have stopped changing."""
        last = None
        while True:
            self.page.wait_for_timeout(500)
            now = self.page.wait_for_function(_READ_CHARTS, polling=200).json_value()
            if now == last and not self._waiting:
                return now
            last = now

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        return self.charts()

    def titles(self):
        """Of the charts in sight, by their numbers."""
        read = "charts => charts.map(c => [+c.dataset.testChartId, c.dataset.testChartName])"
        return dict(self.page.locator(".chart-slice:visible").evaluate_all(read))

    def data(self, title):
        """The rows behind a chart that is drawn on a canvas."""
        chart = self.page.locator(f'.chart-slice[data-test-chart-name^="{title}"]')
        return self.answers[int(chart.get_attribute("data-test-chart-id"))].json()["result"][0][
            "data"
        ]

    def choose(self, **filters):
        for name, value in filters.items():
            self.page.get_by_role("combobox", name=name).click(force=True)
            self.page.locator(".ant-select-item:visible").get_by_text(value, exact=True).click()
            self.page.keyboard.press("Escape")
        self.page.get_by_role("button", name="Apply").click()

    def show_dates(self, first, end):
        """Load the page anew with only the date filter set."""
        dates = f"'{first} : {end}'"
        state = f"extraFormData:(time_range:{dates}),filterState:(value:{dates})"
        self.load(f"?native_filters=(NATIVE_FILTER-date:(id:NATIVE_FILTER-date,{state}))")

    def load(self, query=""):
        self.page.goto("about:blank")
        self._waiting.clear()
        self.answers.clear()
        self.page.goto(self.url + query)

    def call(self, method, path, **body):
        """Superset's API, as its own pages use it."""
        api = self.url.partition("/superset/")[0] + "/api/v1/"
        token = self.page.request.get(api + "security/csrf_token/").json()["result"]
        return self.page.request.fetch(
            api + path, method=method, data=body or None, headers={"X-CSRFToken": token}
        )


@contextmanager
def open_dashboard(url, password):
    # Tall, since Superset draws only what is in sight.
    with open_page(1600, 2300) as page:
        yield Dashboard(page, url, password)
