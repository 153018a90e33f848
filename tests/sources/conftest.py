import errno
import socket
from types import SimpleNamespace

import pytest

from tests.servers import REDIS
from tests.sources.steps import serving


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """Nothing leaves these tests, even if a guard is broken.

    A name has the addresses in `names`. A connection reaches the port on loopback that `routes`
    gives for its address and port, and any other is refused without a packet.
    """
    fake = SimpleNamespace(names={}, routes={}, lookups=[], attempts=[])
    parse, connect = socket.getaddrinfo, socket.socket.connect

    def look_up(host, port, *_, **__):
        fake.lookups.append(host)
        numeric = {"type": socket.SOCK_STREAM, "flags": socket.AI_NUMERICHOST}
        return [
            found for one in fake.names.get(host, [host]) for found in parse(one, port, **numeric)
        ]

    def divert(self, address):
        if address == ("127.0.0.1", REDIS.port):
            return connect(self, address)
        fake.attempts.append(address[:2])
        if address[:2] not in fake.routes:
            raise ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")
        return connect(self, ("127.0.0.1", fake.routes[address[:2]]))

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket, "getfqdn", str)
    monkeypatch.setattr(socket.socket, "connect", divert)
    return fake


@pytest.fixture
def server(network):
    """At its `url`, and as the public wire.example and other.example."""
    with serving() as found:
        network.names |= {"wire.example": ["11.0.0.1"], "other.example": ["11.0.0.2"]}
        for address in (("127.0.0.1", found.server_port), ("11.0.0.1", 80), ("11.0.0.2", 80)):
            network.routes[address] = found.server_port
        yield found
