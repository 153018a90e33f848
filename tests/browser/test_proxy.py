"""A colleague's PC, through `deploy/nginx.conf` as it is shipped."""

import csv
import os
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.steps import headline, sign_in, submit, summary
from tests.files import ROOT, SAMPLES
from tests.servers import Server, program

NAME = "desk.localhost"  # Chromium takes it for this machine, without asking DNS.
MAIN = """daemon off; master_process off; pid pid; events {}
http { access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
uwsgi_temp_path t; scgi_temp_path t; include site.conf; }"""


class Proxy(Server):
    def prepare(self):
        certificate = ["-keyout", "key.pem", "-out", "certificate.pem", "-subj", f"/CN={NAME}"]
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *certificate]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        site = (ROOT / "deploy/nginx.conf").read_text()
        for old, new in {
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "/etc/ssl/tanzaku": str(self.folder),
            "http://127.0.0.1:8000": self.upstream,
        }.items():
            assert old in site
            site = site.replace(old, new)
        (self.folder / "site.conf").write_text(site)
        (self.folder / "nginx.conf").write_text(MAIN)

    def command(self):
        return [program("nginx", "nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


@pytest.fixture
def proxy():
    try:
        program("nginx", "nginx")
    except AssertionError as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
    found = Proxy()
    yield found
    found.remove()


@pytest.mark.slow
def test_the_desk_works_over_https_and_only_so(browser, stack, proxy):
    url = stack.env["TANZAKU_URL"] = f"https://{NAME}:{proxy.port}"
    stack.start()
    proxy.upstream = stack.url
    proxy.start()
    with browser.new_context(ignore_https_errors=True, locale="en-US") as context:
        page = context.new_page()
        response = page.goto(f"{stack.url}/login/")
        assert page.url == f"{url}/login/"
        assert "max-age" in response.headers["strict-transport-security"]
        sign_in(page, url, "admin", stack.password)
        assert {cookie["secure"] for cookie in context.cookies()} == {True}

        page.get_by_role("link", name="Paste an article").click()
        page.get_by_label("Body").fill(SAMPLES[0]["body"])
        page.get_by_role("button", name="Add and open").click()
        expect(headline(page)).not_to_have_value("")
        expect(summary(page)).not_to_have_value("")
        headline(page).fill("同僚の見出し")
        submit(page)
        page.goto(f"{url}/timings/")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").click()
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            assert next(csv.DictReader(file))["final"] == "同僚の見出し"
        assert page.goto(f"https://other.localhost:{proxy.port}/login/").status == 400
