"""The page as a user handles it."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

IDLE = """() => window.threecoinIdle?.()
    && !document.querySelector('[role=progressbar], .tc-stage:empty')
    && [...document.querySelectorAll('.tc-chart')].every(
        (chart) => !chart.due && (!chart.offsetWidth || chart.querySelector('.main-svg')))"""


class Dashboard:
    def __init__(self, browser, url, query="", width=1280, height=720, **context):
        self.url, self.problems = url, []
        self.page = browser.new_context(viewport={"width": width, "height": height}, **context).new_page()
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("request", self._check_host)
        self.open(query)

    def _check_host(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.problems.append(request.url)

    def open(self, query):
        self.page.goto(f"{self.url}/?{query}")
        self.settle()

    def settle(self):
        for _ in range(2):
            self.page.wait_for_timeout(60)
            self.page.wait_for_function(IDLE, timeout=60_000)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def control(self, name):
        """A button or a tab."""
        return self.button(name).or_(self.page.get_by_role("tab", name=name, exact=True))

    def click(self, *names):
        for name in names:
            self.control(name).first.click()
            self.settle()

    def fill(self, label, value, key="Enter"):
        field = self.page.get_by_label(label, exact=True)
        field.fill(str(value))
        field.press(key)
        self.settle()

    def type_data(self, text):
        self.page.locator("#tc-typed").fill(text)
        self.click("Use these")

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(label=option)
        self.settle()

    def tick(self, label):
        self.page.get_by_text(label, exact=True).click()
        self.settle()

    def upload(self, path, within="#tc-sidebar"):
        self.page.locator(f"{within} input[type=file]").set_input_files(path)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as download:
            self.button(name).first.click()
        return download.value

    def shows(self, *texts, within=".tc-page"):
        for text in texts:
            expect(self.page.locator(within).first).to_contain_text(text)

    def has_values(self, *values):
        self.shows(*values, within=".tc-stage")

    def has_field(self, name, value):
        expect(self.page).to_have_url(re.compile(rf"[?&]{name}={re.escape(value)}(&|$)"))

    @property
    def fields(self):
        self.settle()
        return {name: value for name, (value,) in parse_qs(urlsplit(self.page.url).query).items()}

    def charts(self, script):
        return self.page.locator(".tc-chart").evaluate_all(f"charts => charts.map((chart) => {script})")

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def slider(self, label):
        return self.page.get_by_role("slider", name=label, exact=True)

    def slow_down(self, times=4):
        self.page.context.new_cdp_session(self.page).send("Emulation.setCPUThrottlingRate", {"rate": times})

    def point(self, within, x, y=0.5):
        """The place that lies these shares of the way across and up an element."""
        box = self.page.locator(within).first.bounding_box()
        return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]

    def hold_and_move(self, grip, to):
        """The mouse button stays down."""
        grip.hover()
        self.page.mouse.down()
        self.page.mouse.move(*to, steps=4)

    def drawn(self, meta, chart=0):
        """The last y of each of a chart's traces of one kind."""
        self.settle()
        return self.charts(f"chart.data.filter((t) => t.meta == {meta!r}).map((t) => t.y.at(-1))")[chart]
