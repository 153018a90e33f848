import csv
import io
import json
import sqlite3
import uuid
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from editorapp.articles import search_index
from editorapp.articles.formats.reading import read
from editorapp.articles.incoming import Incoming, WireStatus
from editorapp.articles.intake import receive
from editorapp.articles.models import Article, Revision, Status, UnindexedRevision
from editorapp.articles.reports import import_parsed
from editorapp.audit.models import Agent, AuditEntry
from editorapp.core.refusal import RefusalError
from editorapp.delivery.webhooks.models import Delivery, Webhook
from editorapp.desk import claims, publishing, review, tokens
from editorapp.desk.listing import search_revision_ids
from editorapp.desk.models import Claim, HelpUse, MeaningCheck, Summary
from editorapp.drafting import help_requests, jobs
from editorapp.drafting.models import (
    Draft,
    DraftJob,
    HelpRequest,
    TextRequest,
    VerifierVersion,
    VerifyRequest,
)
from editorapp.erasure import sqlite_file
from editorapp.erasure.erasing import erase
from editorapp.learning import checkpoints, verdicts
from editorapp.learning.archives import add_archive
from editorapp.learning.effort import efforts
from editorapp.learning.models import Archive, ModelTrial, Run
from editorapp.sources.models import Source, Upload
from editorapp.studies.exports.daily import csv_lines
from editorapp.studies.planning import changes, uploads
from editorapp.studies.records import study_records
from editorapp.studies.running import lifecycle, participation
from editorapp.studies.running.blind_rating import rating_sheets
from editorapp.studies.running.raters import set_raters
from summarizer.evaluation.cases import Case
from tests.api.conftest import Caller
from tests.editorapp.work import finish
from tests.sources import steps as sources
from tests.stories import WATER, corrected, entry, feed_of
from tests.studies import steps as studies

NAME = "鷺沼鵺彦"
STORY = {
    "id": "arrest",
    "title": f"【解禁：2020年1月31日午前5時】{NAME}容疑者を逮捕",
    "body": f"{NAME}容疑者が汐見市で逮捕された。",
    "url": f"https://news.example/{NAME}",
    "section": NAME,
}
OTHER = {"id": "other", "title": "市議会が開会", "body": "汐見市で市議会が始まった。"}


def json_lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def fields_with_name():
    return {
        f"{model.__name__}.{name}"
        for model in apps.get_models()
        for row in model.objects.values()
        for name, value in row.items()
        if NAME in str(value) or (isinstance(value, bytes) and NAME.encode() in value)
    }


def is_in_files():
    """Also finds the search index's bigrams, and JSON's escapes."""
    path = Path(connection.settings_dict["NAME"])
    data = b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
    spellings = (NAME[:2], NAME[2:], json.dumps(NAME).strip('"'))
    return any(spelling.encode() in data for spelling in spellings)


def figures():
    rows = csv.DictReader(io.StringIO("".join(csv_lines(None, None))))
    texts = dict.fromkeys(("draft", "final", "url", "section"), "")
    return [row | texts for row in rows if row["state"] != "open"]


def removed(client, **query):
    token = tokens.issue(uuid.uuid4().hex)
    feed = client.get("/feeds/17.json", {"token": token, **query}).json()
    return [row["id"] for row in feed["_tanzaku"]["removed"]]


def draft_all():
    while claimed := jobs.claim_batch():
        store_drafts(claimed)


def store_drafts(claimed):
    for job in claimed:
        text = job.revision.body[:7] + "。" * (job.slot.limit > 17)
        place = {"revision": job.revision, "slot": job.slot}
        jobs.store_drafts(
            {job: Draft(**place, text=text, model_version=studies.add_model(is_current=True))}
        )


def save(client, claim, text):
    edit = claim.edits.first()
    change = {"edit": edit.pk, "text": text, "stamp": f"{uuid.uuid4()}:1", "seen": edit.stamp}
    report = {"page": str(uuid.uuid4()), "age": 1, "events": [], "changes": [change]}
    return client.post(f"/desk/{claim.pk}/save/", report, "application/json")


@pytest.fixture
def feed_server():
    with sources.serving() as server:
        server.routes["/"] = sources.answer(json_lines(STORY, OTHER))
        yield server


def work_on_the_story(article, client, editor, colleague, chief):
    claims.hand_over(claims.switch_to(colleague, article), f"{NAME}の読みを確認")
    review.send_back(finish(claims.switch_to(editor, article)), chief, f"{NAME}は匿名に")
    review.approve(finish(claims.switch_to(editor, article), f"{NAME}逮捕"), chief)
    publishing.withdraw(Summary.objects.get(slot__limit=54), chief, f"{NAME}は誤報")
    receive([Incoming("続報", f"{NAME}容疑者が送検された。", "arrest", section="社会")])
    draft_all()
    claim = claims.switch_to(editor, article)
    client.force_login(editor)
    assert save(client, claim, f"{NAME}送検").status_code == 200
    edit = claim.edits.first()
    claim.edits.update(warned_words={NAME: None})
    asked = HelpRequest(revision=claim.revision, slot=edit.slot, kind="keep", text=NAME)
    asked.words = asked.answers = [NAME]
    help_requests.ask(asked)
    HelpUse.objects.create(edit=edit, request=asked)
    MeaningCheck.objects.create(edit=edit, revision=claim.revision, text=NAME, findings=[NAME])
    verifier = VerifierVersion.objects.create(name="v")
    VerifyRequest.objects.create(body=STORY["body"], texts=[NAME], verifier=verifier, is_urgent=1)
    TextRequest.objects.create(title=NAME, body=STORY["body"], limit=17, answers=[NAME])
    return claim


def learn_from_the_story(revision, slot, admin):
    add_archive(
        json_lines(*({**row, "summaries": {"17": row["body"][:7]}} for row in (STORY, OTHER))),
        "a.jsonl",
    )
    gate = SimpleNamespace(objections=[], cases=1, judged=1, scores={}, allowance=0, faults={})
    drafts = [[SimpleNamespace(draft=f"{NAME}{n}")] for n in (1, 2)]
    cases = [Case(revision.content, slot.constraints, NAME)]
    learnt = {
        "vocabulary": {"house_words": [["headline", NAME, "鷺沼"], ["headline", "米国", "米"]]}
    }
    verdict = verdicts.to_json(gate, cases, *drafts, SimpleNamespace(description=learnt))
    Run.objects.create(state="refused", verdict=verdict)
    ModelTrial.objects.create(
        slot=slot,
        candidate=studies.add_model(is_current=True),
        requested_by=admin,
        state="done",
        articles=[[revision.pk, None, False]],
        drafts=[[{"text": NAME}]],
    )


def test_a_name_is_gone_from_every_table_and_from_the_file(
    transactional_db, slots, client, admin_user, editor, colleague, chief, review_is_on, feed_server
):
    Webhook.objects.create(name="site", url=feed_server.url, is_paused=True)
    Source.objects.create(name="wire", url=f"{feed_server.url}/", allows_private=True)
    sources.work()
    draft_all()
    first = Revision.objects.get(article__key="arrest")
    plan = studies.plan(articles=0, kinds=("uploaded",))
    changes.add_articles(plan, [first.pk])
    uploads.upload(
        plan.conditions.get(), json_lines({"id": "arrest", "text": NAME}), Path("d"), "17"
    )
    claim = work_on_the_story(first.article, client, editor, colleague, chief)
    learn_from_the_story(first, slots[0], admin_user)
    client.force_login(chief)
    with_story = sources.send(client, a=json_lines(STORY | {"status": NAME}, OTHER))
    without = sources.send(client, b=json_lines(OTHER))
    sources.work()
    DraftJob.objects.filter(revision=first).retry()
    drafting, [helping] = jobs.claim_batch(), HelpRequest.objects.claim()
    Run.objects.create()
    [training] = Run.objects.claim()
    checkpoints.folder_of(training).mkdir(parents=True)
    assert len(fields_with_name()) >= 28
    assert connection.vendor != "sqlite" or is_in_files()
    before = figures(), efforts([studies.add_model(is_current=True).pk])

    client.force_login(admin_user)
    address = f"/articles/{first.article_id}/"
    assert f"{address}erase/" in client.get(address).text
    assert "was erased" in client.post(f"{address}erase/", follow=True).text

    store_drafts(drafting)
    assert not helping.finish(answers=[NAME])
    assert not training.finish(verdict={"samples": [NAME]})
    client.force_login(editor)
    assert save(client, claim, NAME).status_code == 410
    assert "has been erased" in client.get(f"/desk/{claim.pk}/", follow=True).text
    assert fields_with_name() == set()
    assert connection.vendor != "sqlite" or not is_in_files()
    assert not checkpoints.folder_of(training).exists()
    assert (figures()[: len(before[0])], efforts([studies.add_model(is_current=True).pk])) == before
    assert Run.objects.get(state="refused").verdict["house_words"] == [["headline", "米国", "米"]]
    assert removed(client) == removed(client, section="社会") == ["arrest"]
    assert Delivery.objects.filter(event="summary.removed").count() == 2
    states = dict(Upload.objects.values_list("pk", "state"))
    assert states == {with_story.pk: "failed", without.pk: "ready"}
    assert (Archive.objects.get().articles, plan.candidates.count()) == (1, 0)

    feed_server.routes["/"] = sources.answer(
        json_lines(STORY | {"status": NAME}, STORY | {"id": "b"})
    )
    Source.objects.retry()
    sources.work()
    assert Source.objects.get().counts == {"erased": 2}
    add_archive(json_lines(STORY | {"summaries": {"17": NAME}}), "again.jsonl")
    assert fields_with_name() == set()

    client.force_login(admin_user)
    for page in (
        "/?show=all", "/timings/", "/figures/", "/models/", "/models/archives/", "/status/",
        "/review/", "/settings/log/", f"/import/{with_story.pk}/", f"/studies/{plan.pk}/", address,
    ):  # fmt: skip
        assert (page, client.get(page, follow=True).status_code) == (page, 200)
    call_command("export_articles", stdout=(exported := io.StringIO()))
    assert json.loads(exported.getvalue())["id"] == "other"


@pytest.mark.sqlite
def test_the_log_is_emptied_later_if_a_reader_is_in_the_way(
    transactional_db, add_article, monkeypatch
):
    monkeypatch.setattr(sqlite_file, "_WAIT_MILLISECONDS", 0)
    article = add_article(body=NAME).article
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as backup:
        backup.executescript("BEGIN; SELECT * FROM articles_article")
        erase([article.pk], Agent.COMMAND)
        assert sqlite_file.is_pending()
    sqlite_file.scrub()
    assert not sqlite_file.is_pending()
    assert not is_in_files()


def test_readers_never_hear_of_what_was_always_held(add_article, editor, client):
    article = add_article(wire_status=WireStatus(Status.WITHHELD)).article
    finish(claims.switch_to(editor, article))
    erase([article.pk], Agent.COMMAND)
    assert removed(client) == []


def test_a_submission_in_review_can_no_longer_be_decided(add_article, editor, chief, review_is_on):
    claim = finish(claims.switch_to(editor, add_article().article))
    erase([claim.article_id], Agent.COMMAND)
    assert not review.pending().exists()
    with pytest.raises(RefusalError):
        review.send_back(claim, chief, NAME)
    with pytest.raises(RefusalError):
        claims.switch_to(editor, claim.article)


def test_a_running_study_must_be_named_and_then_goes_on(slots, client, admin_user):
    study = studies.plan(articles=4)
    [participant] = studies.start(study)
    studies.edit_next(participant, text=NAME)
    opened = participation.open_next(participant)
    ids = [t.revision.article_id for t in participant.trials.order_by("position")[:3]]
    client.force_login(admin_user)
    address = f"/articles/{ids[0]}/erase/"
    assert "Nothing was erased" in client.post(address, follow=True).text
    client.post(address, {"study": "Lengths"})
    assert erase(ids, admin_user, ["Lengths"]) == 2
    assert Claim.objects.get(pk=opened.claim_id).state == "abandoned"
    studies.edit_all([participant])
    participant.refresh_from_db()
    assert participation.progress(participant) == (2, 2, "finished")
    assert fields_with_name() == set()


def test_a_closed_study_keeps_its_times_and_blind_ratings(slots, client, admin_user, colleague):
    study = studies.plan(editors=2, articles=4)
    studies.edit_all(
        studies.start(study),
        seconds=studies.halved_by_fitting,
        text=lambda trial: NAME + "あ" * (trial.participant_id % 2),
    )
    lifecycle.close(study)
    set_raters(study, [colleague])
    studies.rate_all(client, study, colleague, lambda text: len(text) % 5 + 1)

    def results():
        return [record | {"draft": "", "final": ""} for record in study_records(study)]

    before = results()
    erase(list(Article.objects.values_list("pk", flat=True)), admin_user)
    assert results() == before
    assert {record["blind_final_readability"] for record in before} == {5, 1}
    assert (fields_with_name(), rating_sheets(study, colleague)) == (set(), [])
    client.force_login(admin_user)
    for page in ("", "results/", "raters/"):
        assert client.get(f"/studies/{study.pk}/{page}", follow=True).status_code == 200
    download = client.get(f"/studies/{study.pk}/export.zip?articles=on&summaries=on")
    assert ZipFile(io.BytesIO(b"".join(download.streaming_content))).testzip() is None


def test_the_api_erases_and_then_refuses_the_id_and_the_text(add_article, admin_user, editor):
    api = Caller(admin_user)
    finish(claims.switch_to(editor, add_article("a/1", NAME).article))
    cursor = api.get("summaries/").json()["cursor"]
    assert [api.call("delete", "articles/a%2F1/").status_code for _ in "12"] == [204, 204]
    assert api.get("articles/a%2F1/").status_code == 404
    assert api.results(f"summaries/?cursor={cursor}", "state") == ["withdrawn"] * 2
    assert api.results("articles/") == api.results("drafts/") == []
    assert api.results("edits/", "article") == ["a/1"] * 2
    for sent in (
        {"id": "a/1", "body": "別の文。"},
        {"id": "a/1", "section": NAME},
        {"id": "a/1", "status": "cancelled"},
        {"id": "b", "title": "汐見市で地震", "body": NAME},
    ):
        assert api.post("articles/", sent).json()["results"][0]["outcome"] == "erased"
    assert fields_with_name() == set()
    assert AuditEntry.objects.values_list("username", "subject").get() == ("admin", "a/1")


def test_the_api_and_the_command_want_the_studys_name(slots, admin_user):
    studies.start(studies.plan(articles=2))
    api = Caller(admin_user)
    refusal = api.call("delete", "articles/s0/")
    assert (refusal.status_code, "Lengths" in refusal.json()["detail"]) == (409, True)
    assert api.call("delete", "articles/s0/?study=Lengths").status_code == 204
    with pytest.raises(CommandError, match="Lengths"):
        call_command("erase_articles", "s1", "--no-input")


def test_the_command_wants_yes_and_known_ids(transactional_db, add_article, monkeypatch):
    add_article()
    for ids, answer in ((["a1"], "no\n"), (["a1"], ""), (["a1", "a2"], "yes\n")):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        with pytest.raises(CommandError, match="Nothing was erased"):
            call_command("erase_articles", *ids)
    assert Article.objects.get().erased_at is None
    call_command("erase_articles", "a1", "--vacuum")
    assert Article.objects.get().erased_at


def test_a_paste_or_an_upload_of_an_erased_text_says_so(slots, client, admin_user):
    receive([Incoming("", NAME)])
    erase([Article.objects.get().pk], admin_user)
    client.force_login(admin_user)
    assert "has been erased" in client.post("/paste/", {"body": NAME}).text
    upload = sources.send(client, a=json_lines({"body": NAME}))
    sources.work()
    assert "Erased before" in client.get(f"/import/{upload.pk}/").text
    assert fields_with_name() == {"UploadChunk.data"}  # Until it is confirmed or discarded.


def test_another_sources_story_with_the_same_id_still_arrives(add_article, feed_server):
    erase([add_article("other").article_id], Agent.COMMAND)
    Source.objects.create(name="wire", url=f"{feed_server.url}/", allows_private=True)
    sources.work()
    assert Source.objects.get().counts == {"new": 2}


def test_an_article_in_the_search_backlog_is_never_indexed(transactional_db, slots):
    receive([Incoming("", f"{NAME * (n == 0)}第{n}報。", f"n{n}") for n in range(21)])
    Revision.objects.update(received_at=timezone.now() - timedelta(minutes=1))
    assert UnindexedRevision.objects.count() == 21
    erase([Article.objects.get(key="n0").pk], Agent.COMMAND)
    assert (len(search_revision_ids("all", "報")), len(search_revision_ids("all", NAME))) == (20, 0)
    assert search_index.index_next_batch()
    assert len(search_index.find(["報"], 99)) == 20
    assert connection.vendor != "sqlite" or not is_in_files()


ARREST = {"title": f"{NAME}容疑者を逮捕", "body": f"警視庁は{NAME}容疑者を窃盗の疑いで逮捕した。"}


def import_under_one_id(*stories):
    feed = feed_of(*(entry(story, guid="urn:g") for story in stories))
    import_parsed(read(feed.encode(), "feed.xml"))


def test_a_story_that_shares_its_id_leaves_no_headline_in_it(slots):
    import_under_one_id(ARREST, WATER)
    erase([Revision.objects.get(title=ARREST["title"]).article_id], Agent.COMMAND)
    import_under_one_id(corrected(ARREST), WATER)
    import_under_one_id(corrected(ARREST))
    assert (fields_with_name(), Article.objects.count()) == (set(), 2)


def test_an_earlier_releases_id_with_a_headline_is_still_updated_and_stays_erased(slots):
    receive([Incoming(**story, id=f"urn:g#{story['title']}") for story in (ARREST, WATER)])
    erase([Revision.objects.get(title=ARREST["title"]).article_id], Agent.COMMAND)
    import_under_one_id(corrected(ARREST), corrected(WATER))
    current = Revision.objects.filter(is_current=True)
    assert current.values_list("article__key", "number").get() == ("urn:g#北町で断水", 2)
