from tests.sources.conftest import network, server

__all__ = ["network", "server"]  # So nothing leaves these tests either.
