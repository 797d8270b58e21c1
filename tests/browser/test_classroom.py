"""A teacher's computer and a student's, as network namespaces with no way out; and the page in a frame."""

import io
import os
import re
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.dashboard import Dashboard
from tests.network import computer, nginx
from tests.server import ROOT, serve, serve_files

THREECOIN = (sys.executable, "-m", "threecoin.hosts.streamlit.launch")
TEACHER, STUDENT, PORT = "192.0.2.1", "192.0.2.2", 8501
# Loaded by the server's Python, to note each name that it looks up and each address that it calls.
WITNESS = """import sys
def note(event, details):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        host = details[0] if "get" in event else details[1][0]
        if host not in ("127.0.0.1", "0.0.0.0", "localhost", "::1", None):
            print("CALLED", host, flush=True)
sys.addaudithook(note)
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="network namespaces need Linux")


@pytest.fixture
def room():
    with computer() as teacher, computer(teacher) as student, computer(teacher) as container:
        teacher.wire_to(container, "docker0", "198.51.100.1", "198.51.100.2")
        teacher.wire_to(student, "wlan0", TEACHER, STUDENT)
        yield teacher, student


@contextmanager
def witnessed(teacher, flags, folder, command=THREECOIN):
    (folder / "sitecustomize.py").write_text(WITNESS)
    env = os.environ | {"PYTHONPATH": str(folder), "LANG": "C.UTF-8"}
    with serve([*command, *flags], env=env, port=PORT, on=teacher) as server:
        yield server
        assert not re.search("CALLED|Traceback", server.log.read_text()), server.log.read_text()


def scanned(image):
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(image.screenshot())))
    return code.text


def shared_link(page):
    return page.locator("#tc-link code").first.inner_text().strip()


@on_linux
def test_a_student_joins_by_the_qr_code_and_opens_the_teachers_link(browser, room, tmp_path):
    (teacher, student), address = room, f"http://{TEACHER}:{PORT}"
    with witnessed(teacher, ["--classroom"], tmp_path) as server:
        with teacher.browser(browser.browser_type) as own:
            page = Dashboard(own, f"http://localhost:{PORT}", "example=book", color_scheme="dark")
            page.click("Step", "Join")
            assert scanned(page.page.locator("#tc-join img")) == f"{address}/"
            page.click("Close", "Share")
            link = shared_link(page.page)
            assert scanned(page.page.locator(".tc-qr")) == link
        assert link.startswith(f"{address}/?")
        assert re.search(rf"{address}\s+█", server.log.read_text())
        with student.browser(browser.browser_type) as phone:
            page = Dashboard(phone, address, link.partition("?")[2], width=390)
            page.has_values("0.4064", "Iteration 1")
            assert page.problems == []


@on_linux
def test_with_no_network_the_classroom_says_so():
    with computer() as alone:
        refused = alone.run(*THREECOIN, "--classroom", cwd=ROOT)
    assert refused.returncode == 1
    assert "on no network" in refused.stderr


@contextmanager
def proxy(teacher, recipe, folder):
    key, certificate = folder / "threecoin.key", folder / "threecoin.crt"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=em.example.edu"
    teacher.run(*request.split(), "-keyout", key, "-out", certificate, check=True)
    hashed = teacher.run("openssl", "passwd", "-apr1", "heads", check=True).stdout
    (folder / "threecoin.passwords").write_text(f"class:{hashed}")
    with running_nginx(teacher, recipe, folder, 443):
        yield


@contextmanager
def running_nginx(teacher, recipe, folder, port):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "user root; daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {temporary} {recipe} }}"
    )
    assert nginx(), "nginx is missing: install it, or run python -m tests.network"
    command = [*teacher.inside, nginx(), "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as process:
        try:
            while not teacher.accepts("127.0.0.1", port):
                assert process.poll() is None
                time.sleep(0.05)
            yield
        finally:
            process.kill()


@on_linux
def test_the_docs_proxy_is_the_only_way_in_and_serves_the_whole_page(browser, room, tmp_path):
    (teacher, student), docs = room, (ROOT / "docs" / "classroom.md").read_text("utf-8")
    command, recipe = re.search(r"```sh\n([^`]*)```\s*```nginx\n([^`]*)```", docs).groups()
    url, resolver = "https://em.example.edu/em", "--host-resolver-rules=MAP em.example.edu 127.0.0.1"
    (tmp_path / "long.csv").write_text("heads,tosses\n" + "100000,1000000\n900000,1000000\n" * 40_000)
    with (
        witnessed(teacher, shlex.split(command)[1:], tmp_path),
        proxy(teacher, recipe, tmp_path),
        teacher.browser(browser.browser_type, resolver, "--ignore-certificate-errors") as chromium,
    ):
        assert student.accepts(TEACHER, 443)
        assert not student.accepts(TEACHER, PORT)
        stranger = chromium.new_page(http_credentials={"username": "class", "password": "tails"})
        assert stranger.goto(f"{url}/").status == 401

        page = Dashboard(
            chromium, url, "example=book", http_credentials={"username": "class", "password": "heads"}
        )
        page.click("Step")
        page.has_values("0.4064")
        assert page.drawn("head", chart=1) == pytest.approx([-6.730117])
        page.click("Share")
        assert re.match(rf"{url}/\?.*example=book.*&i=1", shared_link(page.page))
        assert page.download("Iterations (CSV)").failure() is None
        page.click("File")
        page.upload(tmp_path / "long.csv")  # more than nginx takes by default
        page.shows("80,000")
        assert page.problems == []

        # A socket from another site is refused, without Streamlit's look-up of its public address.
        knock = (
            "from websockets.sync.client import connect;"
            f"connect('ws://127.0.0.1:{PORT}/em/_stcore/stream', origin='http://other.example', proxy=None)"
        )
        assert "HTTP 403" in teacher.run(sys.executable, "-c", knock).stderr


STRIPPING = f"""server {{ listen 80; location /~/+/ {{
    proxy_pass http://127.0.0.1:{PORT}/; proxy_http_version 1.1; proxy_set_header Host $http_host;
    proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection; }} }}"""


@on_linux
def test_the_docs_container_works_behind_a_proxy_that_strips_its_path(browser, room, tmp_path):
    teacher, docs = room[0], (ROOT / "docs" / "classroom.md").read_text("utf-8")
    command = shlex.split(re.search(r"```sh\n(streamlit run[^`]*)```", docs)[1])
    resolver = "--host-resolver-rules=MAP *.example.edu 127.0.0.1"
    with (
        witnessed(teacher, [*command, "--runner.fastReruns", "true"], tmp_path, (sys.executable, "-m")),
        running_nginx(teacher, STRIPPING, tmp_path, 80),
        teacher.browser(browser.browser_type, resolver) as chromium,
    ):
        page = Dashboard(chromium, "http://em.example.edu/~/+", "example=book")
        page.click("Step")
        page.has_values("0.4064")
        assert page.drawn("head", chart=1) == pytest.approx([-6.730117])
        page.click("Share")
        assert re.match(r"http://em.example.edu/\?.*example=book.*&i=1", shared_link(page.page))
        assert page.download("Iterations (CSV)").failure() is None
        assert page.problems == []

        assert page.page.goto("http://alias.example.edu/~/+/").status == 403
        expect(page.page.locator("body")).to_contain_text("--server.allowedHosts")


def test_the_page_works_in_a_frame_on_another_site(browser, server, tmp_path):
    source = f"{server.url}/?example=book&embed=true"
    (tmp_path / "index.html").write_text(f'<iframe src="{source}" width="100%" height="720"></iframe>')
    with serve_files(tmp_path) as course, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"http://localhost:{course.port}")
        frame = page.frames[1]
        frame.get_by_role("button", name="Step", exact=True).click()
        expect(frame.locator(".tc-stage")).to_contain_text("0.4064")
        expect(frame.locator(".tc-climb .scatterlayer .point").first).to_be_visible()
        frame.wait_for_url(re.compile("i=1.*embed=true"))
        frame.get_by_role("button", name="Share", exact=True).click()
        assert re.fullmatch(rf"{server.url}/\?(?!.*embed).*example=book.*&i=1.*", shared_link(frame))
