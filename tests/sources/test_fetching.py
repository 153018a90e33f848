"""The guards and limits of a download. `network` keeps every lookup and packet in the test."""

import gzip
import logging
import shutil
import socket
import ssl
import subprocess
import tracemalloc

import pytest

from editorapp.core.outbound.addresses import is_public, without_secrets
from editorapp.core.outbound.connections import RequestError
from editorapp.sources import fetching
from editorapp.sources.fetching import fetch
from tests.sources.steps import answer, serving

FEED = "http://wire.example/feed"
NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 192.0.0.9
    192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1
    64:ff9b:1::1 100::1 2001::1 2001:db8::1 2002:7f00:1::1 3fff::1 fc00::1 fd00::1 fe80::1
    fe80::1%eth0 fec0::1 ff02::1 ff0e::1
"""


def refusal(url=FEED, allows_private=False):
    with pytest.raises(RequestError) as caught:
        fetch(url, allows_private=allows_private)
    return f"{caught.value.message} {caught.value.detail}"


def data_at(url=FEED):
    return fetch(url, allows_private=False).data


def test_only_global_unicast_addresses_are_public():
    assert [address for address in NOT_PUBLIC.split() if is_public(address)] == []
    public = ["11.0.0.1", "172.32.0.1", "2400::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"]
    assert [address for address in public if not is_public(address)] == []


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "127.1", "2130706433", "0x7f.1", "0177.0.0.1", "１２７。０。０。１", "0"),
        *("[::1]", "[::ffff:7f00:1]", "[fd00::1]", "inside.example", "both.example"),
        "wire.example@10.0.0.1",
    ],
)
def test_a_private_address_in_any_form_is_refused_before_connecting(network, host):
    network.names |= {"inside.example": ["10.0.0.1"], "both.example": ["11.0.0.1", "10.0.0.1"]}
    assert "private address" in refusal(f"http://{host}/feed")
    assert network.attempts == []


def test_a_redirect_to_a_private_address_is_followed_only_if_the_admin_allows_it(server):
    server.routes["/feed"] = answer(status=302, Location=f"{server.url}/inner")
    server.routes["/inner"] = answer(b"news")
    assert "private address" in refusal()
    assert [request.path for request in server.requests] == ["/feed"]
    assert fetch(FEED, allows_private=True).data == b"news"


def test_the_address_that_was_checked_is_used_whatever_the_proxy_settings(
    server, network, monkeypatch
):
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, server.url)
    server.routes["/feed"] = answer(b"news")
    assert data_at() == b"news"
    assert (network.lookups.count("wire.example"), network.attempts) == (1, [("11.0.0.1", 80)])
    assert server.requests[0].headers["Host"] == "wire.example"


def test_a_dead_address_gives_way_to_the_next(server, network):
    network.names["wire.example"] = ["11.0.0.9", "11.0.0.1"]
    server.routes["/feed"] = answer(b"news")
    assert data_at() == b"news"


def test_japanese_in_an_address_or_a_redirect_is_encoded(server, network):
    network.names["xn--r8jz45g.example"] = ["11.0.0.1"]
    server.routes["/%E8%A8%98"] = answer(status=301, Location="事".encode().decode("latin-1"))
    server.routes["/%E4%BA%8B"] = answer(b"news")
    assert data_at("http://例え.example/記") == b"news"


def test_credentials_go_to_their_own_server_and_to_no_other(server, network):
    network.routes["11.0.0.1", 8080] = server.server_port
    hops = {"/feed": "/own", "/own": "//wire.example:8080/port", "/port": "//other.example/end"}
    server.routes |= {path: answer(status=307, Location=to) for path, to in hops.items()}
    server.routes["/end"] = answer(b"news")
    assert data_at("http://desk:p%40ss@wire.example/feed?key=k") == b"news"
    basic = "Basic ZGVzazpwQHNz"  # desk:p@ss
    sent = [(request.path, request.headers["Authorization"]) for request in server.requests]
    assert sent == [("/feed?key=k", basic), ("/own", basic), ("/port", None), ("/end", None)]


def test_neither_a_password_nor_a_query_is_shown_or_logged(server, caplog):
    url = "http://desk:hunter2@wire.example/feed?key=hunter2#hunter2"
    caplog.set_level(logging.DEBUG)
    server.routes["/feed"] = lambda request: request.wfile.write(
        b"HTTP/1.0 401 hunter2\r\nno header\r\n\r\n"
    )
    assert "hunter2" not in refusal(url) + caplog.text
    assert without_secrets(url) == "http://…@wire.example/feed?…"


@pytest.mark.parametrize(
    ("respond", "message"),
    [
        (answer(status=302, Location="/feed"), "redirects more often than the limit. 5"),
        (answer(status=302, Location="ftp://wire.example/feed"), "no http or https address"),
        (answer(status=302, Location="file:///feed"), "no http or https address"),
        (answer(status=302, Location="http://[broken"), "no http or https address"),
        (answer(status=302, Location="http://unknown.example/"), "name was not found"),
        (answer(status=302, Location="http://wire.example:81/"), "Connection refused"),
        (answer(status=302), "HTTP 302"),
        (answer(status=304), "HTTP 304"),
        (answer(status=401), "Check the password or key in the address. HTTP 401"),
        (answer(status=404), "no feed at this address"),
        (answer(status=429), "asked too often"),
        (answer(status=500), "a fault of its own"),
        (answer(b"Sorry", 503), "will try again. HTTP 503"),
        (answer(b"half", Content_Length=8), "broken off"),
        (answer(b"plain", Content_Encoding="gzip"), "malformed"),
        (answer(Content_Length=2**40), "larger than the limit. 16 MB"),
        (lambda request: request.wfile.write(b"hello\r\n"), "malformed"),
        (lambda request: None, "broken off"),
    ],
)
def test_a_bad_answer_is_explained(server, respond, message):
    server.routes["/feed"] = respond
    assert message in refusal()


def test_validators_are_returned_unless_they_could_not_be_sent_back(server):
    server.routes["/feed"] = answer(
        gzip.compress(b"news"), Content_Encoding="gzip", ETag="x" * 501, Last_Modified="Monday"
    )
    assert fetch(FEED, allows_private=False) == fetching.Document(b"news", "", "Monday")


@pytest.mark.parametrize(
    ("content_type", "encoding"),
    [('text/csv; Charset="Shift_JIS"', "shift_jis"), ("text/csv", None), (";;=", None)],
)
def test_the_declared_charset_is_returned(server, content_type, encoding):
    server.routes["/feed"] = answer(b"news", Content_Type=content_type)
    assert fetch(FEED, allows_private=False).encoding == encoding


def endless(start, piece, seconds=0):
    def respond(request):
        request.wfile.write(start)
        while not request.server.closing.wait(seconds):
            request.wfile.write(piece)

    return respond


@pytest.mark.parametrize("kind", ["endless", "gzip"])
def test_a_huge_body_is_refused_in_little_memory(server, monkeypatch, kind):
    monkeypatch.setattr(fetching, "MAX_MEGABYTES", 1)
    server.routes["/feed"] = (
        answer(gzip.compress(bytes(30 * 2**20)), Content_Encoding="gzip")
        if kind == "gzip"
        else endless(b"HTTP/1.0 200 OK\r\n\r\n", bytes(2**16))
    )
    tracemalloc.start()
    try:
        assert "larger than the limit. 1 MB" in refusal()
        assert tracemalloc.get_traced_memory()[1] < 5 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        (b"", b""),
        (b"HTTP/1.0 200 OK\r\nX-Slow: ", b"x"),
        (b"HTTP/1.0 200 OK\r\n\r\n", b"x"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", b"1\r\nx\r\n"),
    ],
    ids=["silence", "headers", "body", "chunks"],
)
def test_a_server_that_drips_is_cut_off(server, monkeypatch, start, piece):
    monkeypatch.setattr(fetching, "MAX_SECONDS", 0.15)
    server.routes["/feed"] = endless(start, piece, 0.01)
    assert "within the time limit" in refusal()


def test_a_resolver_that_hangs_is_given_up_on(server, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_SECONDS", 0.05)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: server.closing.wait())
    assert "within the time limit" in refusal()


@pytest.fixture
def secure(network, server, tmp_path, monkeypatch):
    """On port 443 of both public names, with a trusted certificate for wire.example alone."""
    if not shutil.which("openssl"):
        pytest.skip("there is no openssl on PATH")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=wire"
    names = ["-addext", "subjectAltName=DNS:wire.example", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with serving(tls) as found:
        network.routes |= dict.fromkeys([("11.0.0.1", 443), ("11.0.0.2", 443)], found.server_port)
        found.routes["/feed"] = answer(b"news")
        yield found


def test_the_certificate_must_be_trusted_and_for_the_name(secure, monkeypatch):
    assert data_at("https://wire.example/feed") == b"news"
    assert "Hostname mismatch" in refusal("https://other.example/feed")
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate cannot be trusted" in refusal("https://wire.example/feed")
    assert len(secure.requests) == 1


def test_a_redirect_may_lead_to_https_but_not_away_from_it(secure, server):
    server.routes["/feed"] = answer(status=301, Location="https://wire.example/feed")
    assert data_at("http://desk:secret@wire.example/feed") == b"news"
    assert "Authorization" in secure.requests[0].headers
    secure.routes["/feed"] = answer(status=301, Location=FEED)
    assert "from https to http" in refusal("https://wire.example/feed")


def test_the_time_limit_holds_under_tls(secure, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_SECONDS", 0.3)
    secure.routes["/feed"] = endless(b"HTTP/1.0 200 OK\r\n\r\n", b"x", 0.01)
    assert "within the time limit" in refusal("https://wire.example/feed")
