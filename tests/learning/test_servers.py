"""A model on a server, from the admin's page to the editor's draft."""

import json
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from editorapp.articles.incoming import Incoming
from editorapp.articles.intake import receive
from editorapp.articles.models import Dispatch, Revision
from editorapp.desk import claims
from editorapp.desk.house_style import similar_summaries
from editorapp.desk.models import Preferences, Reservation, Summary
from editorapp.drafting import answering, batches, drafters, orders, servers
from editorapp.drafting.models import (
    Draft,
    DraftJob,
    HelpRequest,
    ModelServer,
    ModelVersion,
    Recipe,
    Slot,
    TextRequest,
    VerifierVersion,
)
from editorapp.drafting.remote_verifier import NoAnswerError, RemoteVerifier
from editorapp.drafting.versions import install_shipped_starter
from editorapp.learning import promotion
from editorapp.workers import tasks
from summarizer.backends.fallback import Fallback
from summarizer.backends.server.client import Client
from summarizer.corpus import Article
from tests.editorapp.work import finish
from tests.model_server import HANG, Raw
from tests.servers import wait_for
from tests.verifier.tiny import Suspicious

KEY = "sk-not-to-be-seen"
TITLE, BODY = "汐見市で地震", "汐見市で12日朝に地震があった。3人がけがをした。"
GOOD, OTHER = "汐見市で地震、3人けが", "12日朝に地震"
LATER = timezone.now() + timedelta(days=1)


@pytest.fixture
def form(model_server):
    numbers = {"candidates": 2, "timeout": 5, "concurrency": 6, "max_tokens": 100}
    return {"name": "llm", "base_url": model_server.url, "model": "m", "language": "ja", **numbers}


@pytest.fixture
def served(slots, admin_client, form, model_server):
    """It drafts the only active slot, and the starter is the default."""
    drafters.drafter_for.cache_clear()
    install_shipped_starter()
    Slot.objects.filter(limit=54).update(is_active=False)
    admin_client.post("/models/add/server/", form | {"key": KEY})
    version = ModelVersion.objects.get(name="llm")
    promotion.assign(slots[0], version)
    model_server.script([GOOD, OTHER])
    yield version
    drafters.drafter_for.cache_clear()


@pytest.fixture
def edit(served, admin_client, form):
    def post(**changes):
        return admin_client.post(f"/models/{served.pk}/server/", form | changes, follow=True)

    return post


def arrive(key="a", title=TITLE, body=BODY):
    receive([Incoming(title, body, key)])
    return Revision.objects.get(article__key=key, is_current=True)


def drafted(key="a"):
    revision = arrive(key)
    batches.draft_next_batch()
    return Draft.objects.get(revision=revision, is_current=True)


def hold(key, **fields):
    Dispatch.objects.update_or_create(pk=key, defaults=fields or {"desk_embargo": LATER})


def helped(revision, **fields):
    slot = Slot.objects.get(limit=17)
    request = HelpRequest.objects.create(
        kind="alternatives", revision=revision, slot=slot, **fields
    )
    answering.answer_all()
    request.refresh_from_db()
    return request


def summarized(body=BODY, title=TITLE):
    slot = Slot.objects.get(limit=17)
    wish = {"language": "ja", "limit": 17, "rule": slot.rule, "form": slot.form, "count": 3}
    request = TextRequest.objects.create(title=title, body=body, slot=slot, **wish)
    answering.answer_all()
    request.refresh_from_db()
    return request


def test_it_drafts_with_a_key_that_is_never_shown(served, model_server, admin_client, edit):
    draft = drafted()
    assert (draft.model_version, draft.note, model_server.keys) == (served, "", [KEY])
    pages = [admin_client.get(path) for path in ("/models/", f"/models/{served.pk}/server/")]
    pages += [edit(key=KEY, prompt="No limit."), edit(base_url=f"{model_server.url}?key={KEY}")]
    assert "Type the key again." in pages[2].text
    stored = [*ModelServer.objects.values(), bytes(served.manifest)]
    assert KEY not in str(stored) + "".join(page.text for page in pages)


def test_a_new_prompt_is_a_new_version_and_a_new_key_serves_both(served, edit, model_server):
    edit(prompt="{limit}字で。\r\n短く。")
    draft = drafted()
    assert (draft.model_version.name, draft.model_version.parent) == ("llm (2)", served)
    assert model_server.requests[0]["messages"][0]["content"] == "17字で。\n短く。"
    edit(key="sk-the-second")
    assert ModelVersion.objects.filter(kind="openai").count() == 2
    drafted("b")
    helped(draft.revision, model_version=served)
    assert model_server.keys[0] == KEY
    assert set(model_server.keys[1:]) == {"sk-the-second"}
    promotion.go_back_to(served)
    assert Slot.objects.get(limit=17).model_version == served


def test_a_new_address_inherits_no_key_or_permission(served, edit, model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-the-workers")
    moved = {"base_url": f"{model_server.url}/other"}
    assert "Type it again, or remove it." in edit(**moved).text
    edit(uses_worker_key="on")
    drafted()
    edit(**moved, uses_worker_key="on", may_receive_held="on")
    assert not drafted("b").model_version.server.may_receive_held
    assert model_server.keys[0] == "sk-the-workers"
    assert set(model_server.keys[1:]) == {"none"}


def test_after_a_restore_only_the_key_is_lost(
    served, edit, model_server, admin_client, admin_user, settings
):
    settings.SECRET_KEY = "another installation's"
    admin_client.force_login(admin_user)
    assert "stored under another secret key" in admin_client.get("/status/").text
    assert (drafted().settings["fallback"], model_server.requests) == ("no_key", [])
    edit(key=KEY)
    assert (drafted("b").model_version, servers.in_trouble()) == (served, [])


def test_a_held_article_is_sent_on_no_path_until_that_is_allowed(
    served, edit, model_server, slots, client, editor
):
    revision = arrive()
    hold("a")  # After its draft was ordered.
    recipe = Recipe.objects.create(model_version=served, decoding="constrained")
    orders.order_for_study([revision.pk], slots[:1], [recipe])
    while batches.draft_next_batch():
        pass
    draft = Draft.objects.get()
    assert (draft.model_version.is_starter, draft.settings["stands_in_for"]) == (True, "llm")
    assert DraftJob.objects.get(recipe=recipe).error == Fallback.WITHHELD.english
    assert helped(revision).model_version == draft.model_version
    assert helped(revision, model_version=served).error == Fallback.WITHHELD.english
    assert summarized(title="").model_name == draft.model_version.name
    summarized("【解禁：2099年1月28日午前5時】\n北瀬市で火事があった。")
    assert next(drafters.drafter_for(served.pk).draft([revision.content], 17)).text is None
    assert (model_server.requests, servers.in_trouble()) == ([], [])
    client.force_login(editor)
    claim = claims.switch_to(editor, revision.article)
    assert "may not be sent to the model server" in client.get(f"/desk/{claim.pk}/").text
    edit(may_receive_held="on")
    assert helped(revision).model_version == served


@pytest.fixture
def after_each_request(monkeypatch):
    def do(action):
        ask = Client.ask
        monkeypatch.setattr(Client, "ask", lambda *arguments: (ask(*arguments), action())[0])

    return do


@pytest.mark.parametrize("reply", [BODY, [BODY], Raw(500)])
def test_an_article_that_is_held_between_two_requests_is_not_sent_again(
    served, model_server, after_each_request, reply
):
    model_server.script(reply)
    after_each_request(lambda: hold("a"))
    assert drafted().settings["fallback"] in ("withheld", "shortened")
    assert len(model_server.requests) == 1


def test_an_example_that_is_held_between_two_requests_is_not_sent_again(
    served, model_server, after_each_request, editor
):
    finish(claims.switch_to(editor, arrive("b", "", "青葉町の祭りが開幕した。").article), "祭り")
    model_server.script(BODY, [GOOD, OTHER])
    after_each_request(lambda: hold("b"))
    assert summarized().model_name == "llm"
    assert ["青葉町" in str(request) for request in model_server.requests] == [True, False]


@pytest.mark.parametrize(("reply", "is_warned"), [([GOOD, OTHER], False), (Raw(401), True)])
def test_a_trial_says_above_its_table_that_the_server_failed(
    served, model_server, admin_client, slots, reply, is_warned
):
    model_server.script(reply)
    arrive()
    promotion.assign(slots[0], None)
    address = admin_client.post(f"/models/slots/{slots[0].pk}/try/", {"model": served.pk}).url
    tasks.train()
    above, _ = admin_client.get(address).text.split("<table")
    assert ("count in its figures: 1. The model server did not accept" in above) == is_warned
    assert model_server.keys == [KEY]


def test_an_english_one_can_become_the_default_after_a_change(slots, admin_client, form):
    admin_client.post("/models/add/server/", form | {"language": "en"})
    admin_client.post(f"/models/{ModelVersion.objects.get().pk}/server/", form | {"model": "n"})
    promotion.choose(ModelVersion.objects.get(name="llm (2)"))
    assert ModelVersion.objects.get(is_current=True).name == "llm (2)"


def test_status_tells_of_an_outage_while_it_lasts_and_a_study_waits(
    served, model_server, admin_client, slots
):
    model_server.script(Raw(500))
    draft = drafted()
    assert (draft.model_version.is_starter, draft.settings["fallback"]) == (True, "server_error")
    assert "an error of its own" in admin_client.get("/status/").text
    recipe = Recipe.objects.create(model_version=served, decoding="constrained")
    orders.order_for_study([draft.revision_id], slots[:1], [recipe])
    batches.draft_next_batch()
    assert DraftJob.objects.get(recipe=recipe).state == "failed"
    model_server.script([GOOD, OTHER])
    drafted("b")
    assert "an error of its own" not in admin_client.get("/status/").text
    batches.draft_next_batch()
    assert DraftJob.objects.get(recipe=recipe).draft.model_version == served


def test_an_editor_gets_the_local_models_help_from_a_hanging_server(served, model_server):
    model_server.script(HANG)
    request = helped(arrive(), created_at=timezone.now() - timedelta(seconds=9))
    assert (request.model_version.is_starter, bool(request.answers)) == (True, True)


def test_the_set_number_of_requests_are_open_at_once(served, model_server):
    together = threading.Barrier(6, timeout=4)
    model_server.script(lambda _: (together.wait(), [GOOD, OTHER])[1])
    for number in range(7):
        arrive(f"a{number}", body=BODY + "続報。" * number)
    batches.draft_next_batch()
    assert Draft.objects.filter(model_version=served).count() == len(model_server.requests) == 6


@pytest.mark.parametrize("reply", [[GOOD, OTHER], Raw(401)])
def test_the_verifier_chooses_without_another_request(served, model_server, reply):
    model_server.script(reply)
    first = drafted()
    job = DraftJob.objects.create(kind="verify", revision=first.revision, slot=first.slot)
    verifier = VerifierVersion.objects.create(name="v")
    second = batches.make_drafts([job], verifier.pk, Suspicious(first.text))[job]
    assert (second.model_version, second.note) == (first.model_version, first.note)
    assert (second.verifier, len(model_server.requests)) == (verifier, 1)
    assert second.text != first.text


def test_the_api_asks_once_even_if_the_verifier_is_silent(served, model_server, monkeypatch):
    def silence(*_):
        raise NoAnswerError

    monkeypatch.setattr(RemoteVerifier, "assess", silence)
    monkeypatch.setattr("editorapp.drafting.verifiers.ready", lambda: 1)
    request = summarized()
    assert (set(request.answers), request.model_name) == ({GOOD, OTHER}, "llm")
    assert len(model_server.requests) == 1


def test_the_prompt_has_house_words_and_only_summaries_that_readers_see(
    served, model_server, editor, slots
):
    Preferences.objects.update_or_create(pk=1, defaults={"spellings": "けが, 怪我"})
    bodies = {"own": BODY, "copy": BODY + "続報。", "far": "青葉町の祭りが開幕した。"}
    for key in ("near", "held", "withdrawn", "stale", "reserved"):
        bodies[key] = f"北瀬町で昨夜、強い地震を観測し、鉄道が運休した。{key}"
    revisions = {key: arrive(key, "", body) for key, body in bodies.items()}
    for key, revision in revisions.items():
        finish(claims.switch_to(editor, revision.article), f"例{key}")
    hold("held")
    Summary.objects.filter(text="例withdrawn").update(withdrawn_at=timezone.now())
    Summary.objects.filter(text="例stale").update(stale_at=timezone.now())
    Reservation.objects.create(article=revisions["reserved"].article)
    found = similar_summaries(Article("", BODY), slots[0])
    assert [summary for _, summary in found] == ["例near", "例far"]
    summarized(title="")
    sent = json.dumps(model_server.requests, ensure_ascii=False)
    assert "怪我 → けが" in sent
    assert "例near" in sent


def test_a_folder_that_names_a_server_is_not_tried_on_it(db, model_server):
    drafters.prove(model_server.files())
    assert model_server.requests == []


@pytest.mark.slow
def test_a_real_worker_drafts_through_the_server_and_then_without_it(installation, model_server):
    def add_article(key):
        installation.shell(
            "from editorapp.articles.intake import receive\n"
            "from editorapp.articles.incoming import Incoming\n"
            f"receive([Incoming('{TITLE}', '{BODY}{key}', '{key}')])"
        )

    def writers(number):
        query = (
            "select v.kind from drafting_draft d join drafting_modelversion v"
            " on v.id = d.model_version_id join drafting_slot s on s.id = d.slot_id"
            " where s.name = '17' order by d.id"
        )
        wait_for(lambda: len(installation.column(query)) == number)
        return installation.column(query)

    model_server.script([GOOD, OTHER], Raw(401, json.dumps({"error": {"message": KEY}})))
    installation.set_up_database()
    installation.spawn("work")
    installation.shell(
        "from editorapp.drafting import servers, versions\n"
        "from summarizer.models.served import Language, ServerSettings\n"
        f"found = ServerSettings('m', '{model_server.url}', Language.JAPANESE, candidates=2)\n"
        f"version = servers.add('llm', found, servers.Access('{KEY}'))\n"
        "versions.give_slots(version, Slot.objects.filter(limit=17))"
    )
    add_article("a")
    assert writers(1) == ["openai"]
    add_article("b")
    assert writers(2) == ["openai", ""]
    assert installation.column("select fault from drafting_modelserver") == ["unauthorized"]
    assert model_server.keys == [KEY, KEY]
    assert KEY not in installation.output
