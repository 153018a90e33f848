import pytest

from tests.summarizer.conftest import starter  # noqa: F401


@pytest.fixture(scope="session")
def verifier(tiny_verifier):
    from summarizer import Verifier

    return Verifier.load(tiny_verifier.adapter, tiny_verifier.base_folder)
