"""Which URLs can be reached, which addresses are public, and what of a URL may be shown."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote_to_bytes, urlsplit

from django.utils.encoding import iri_to_uri

_PORTS = {"http": 80, "https": 443}
_NAME = re.compile(r"[a-z0-9_.-]+")
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Protocol assignments, tunnels and documentation, which some releases of Python take for global.
_SPECIAL = [
    ip_network(network)
    for network in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")
]


@dataclass(frozen=True)
class Target:
    scheme: str
    host: str
    port: int
    path: str = field(repr=False)
    """It includes the query."""
    credentials: bytes = field(repr=False)
    """`user:password`, or nothing."""

    @classmethod
    def of(cls, url: str) -> "Target":
        """Parse a URL, or raise a `ValueError` that may quote it and so must not be shown."""
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        if parts.scheme not in _PORTS or parts.port == 0:
            raise ValueError("not an HTTP address")
        if not _NAME.fullmatch(host):
            IPv6Address(host)
        path = iri_to_uri((parts.path or "/") + (f"?{parts.query}" if parts.query else ""))
        account = f"{parts.username}:{parts.password or ''}" if "@" in parts.netloc else ""
        port = parts.port or _PORTS[parts.scheme]
        return cls(parts.scheme, host, port, path, unquote_to_bytes(account))

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def authorization(self) -> dict[str, str]:
        """Return the header for HTTP Basic, if the URL has credentials."""
        if not self.credentials:
            return {}
        return {"Authorization": f"Basic {b64encode(self.credentials).decode()}"}

    def shares_credentials_with(self, other: "Target") -> bool:
        """Tell whether `other` is the same server, or its HTTPS twin."""
        here, there = (self.scheme, self.port), (other.scheme, other.port)
        is_upgrade = (here, there) == (("http", 80), ("https", 443))
        return self.host == other.host and (here == there or is_upgrade)


def is_public(text: str) -> bool:
    """Tell whether an IP address, as the resolver gives it, is on the public internet."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            return is_public(str(IPv4Address(address.packed[-4:])))
        if address not in _GLOBAL_UNICAST:
            return False
    is_special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not is_special


def without_secrets(url: str) -> str:
    """Return the URL without its credentials or query, where many feeds take a key."""
    parts = urlsplit(url)
    _, at, server = parts.netloc.rpartition("@")
    account = "…@" if at else ""
    query = "?…" if parts.query else ""
    return f"{parts.scheme}://{account}{server}{parts.path}{query}"
