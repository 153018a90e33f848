import gc
from functools import cache
from types import SimpleNamespace

import pytest
from django.utils import translation

from editorapp.articles.incoming import Incoming
from editorapp.articles.intake import receive
from editorapp.articles.models import Revision
from editorapp.core.roles import set_roles
from editorapp.desk.models import Preferences
from editorapp.drafting.models import Draft, Slot
from tests.installation import Installation, Newsroom
from tests.model_server import ModelServer
from tests.servers import IS_STACK, POSTGRES, REDIS
from tests.verifier import tiny

QUICK_CLOCKS = {"TANZAKU_TICK_SECONDS": "2", "TANZAKU_SILENCE_SECONDS": "6"}
DRAFTS = {17: "汐見市で地震、3人けが", 54: "汐見市で12日朝に地震があり、3人が軽いけがをした。"}
UPDATE = {
    "body": "汐見市で12日朝に地震があった。5人がけがをした。",
    "drafts": {17: "5人けが", 54: "5人がけが。"},
}


def pytest_collection_modifyitems(config, items):
    """`make test-stack` takes what depends on the database or the broker, and no other run does.

    A page in a browser behaves alike on both stacks, so it needs no second run.
    """

    def belongs(item):
        fixtures = set(item.fixturenames)
        if not IS_STACK:
            return "newsroom" not in fixtures and not item.get_closest_marker("postgres")
        if fixtures & {"stack", "newsroom"}:
            return True
        uses_database = {"db", "transactional_db"} & fixtures or item.get_closest_marker(
            "django_db"
        )
        is_left_to_sqlite = any(map(item.get_closest_marker, ("slow", "sqlite")))
        return uses_database and "page" not in fixtures and not is_left_to_sqlite

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = filter(belongs, items)
    gc.freeze()  # Or every full collection would go through torch's and Django's objects again.


@pytest.fixture(scope="session")
def servers():
    try:
        if IS_STACK:
            POSTGRES.start()
            REDIS.start()
        yield
    finally:
        POSTGRES.remove()
        REDIS.remove()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(servers):
    """The servers must be up before the test database is made."""


@pytest.fixture(autouse=True)
def in_english():
    translation.deactivate()  # A request leaves its language active for the next test.


@pytest.fixture
def slots(db):
    # A migration adds these, but a test with real transactions empties every table after it.
    for limit, form in ((17, "headline"), (54, "sentences")):
        Slot.objects.get_or_create(name=str(limit), limit=limit, form=form)
    return list(Slot.objects.all())


@pytest.fixture
def add_article(slots):
    def add(
        key="a1", body="汐見市で12日朝に地震があった。3人がけがをした。", drafts=DRAFTS, **details
    ):
        receive([Incoming("汐見市で地震", body, key, **details)])
        revision = Revision.objects.get(article__key=key, is_current=True)
        for slot in slots:
            if slot.limit in drafts:
                Draft.objects.create(revision=revision, slot=slot, text=drafts[slot.limit])
        return revision

    return add


@pytest.fixture
def editor(django_user_model):
    return django_user_model.objects.create_user("editor", password="secret")


@pytest.fixture
def colleague(django_user_model):
    return django_user_model.objects.create_user("colleague")


@pytest.fixture
def chief(django_user_model):
    user = django_user_model.objects.create_user("chief", password="secret")
    set_roles(user, ["chief"])
    return user


@pytest.fixture
def review_is_on(db):
    Preferences.objects.update_or_create(pk=1, defaults={"needs_review": True})


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory):
    """A function that returns a new installation's SQLite file. The first call makes it."""

    @cache
    def make():
        template = Installation(tmp_path_factory.mktemp("template"))
        template.manage("migrate").check_returncode()
        return template.home / "tanzaku.sqlite3"

    return make


@pytest.fixture
def installation(tmp_path, migrated_database):
    found = Installation(tmp_path)
    found.migrated_database = migrated_database
    found.env |= QUICK_CLOCKS
    yield found
    found.stop()


@pytest.fixture
def newsroom(servers, tmp_path):
    found = Newsroom(tmp_path / "newsroom")
    found.env |= QUICK_CLOCKS
    yield found
    POSTGRES.start()  # If the test left them stopped.
    REDIS.start()
    found.stop()


@pytest.fixture
def stack(request):
    """For what must hold on both: the newsroom under `make test-stack`, and else the embedded."""
    return request.getfixturevalue("newsroom" if IS_STACK else "installation")


@pytest.fixture(scope="session")
def tiny_verifier(tmp_path_factory):
    base_folder, adapter = (tmp_path_factory.mktemp(name) for name in ("base", "adapter"))
    base = tiny.write_base(base_folder)
    tiny.write_untrained_adapter(adapter, base, base_folder)
    return SimpleNamespace(base=base, base_folder=base_folder, adapter=adapter)


@pytest.fixture
def model_server(monkeypatch):
    monkeypatch.setattr("summarizer.backends.server.health.RETRY_SECONDS", 0)
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    server = ModelServer()
    yield server
    server.stop()
