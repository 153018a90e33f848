"""Made-up English stories, and a model that has learnt them."""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from editorapp.articles.incoming import Incoming
from editorapp.articles.intake import receive
from editorapp.articles.models import Revision
from editorapp.drafting.models import Slot
from summarizer.__main__ import main
from summarizer.models.folder import read_folder

_THINGS = ("wallet", "bicycle", "watch", "painting", "boat", "violin", "tractor")
_PLACES = ("Shiomi", "Kitase", "Aoba")
TITLE = "Police in Kitase arrest man over stolen violin"
BODY = "Police in Kitase arrested a man of 41 over a stolen violin. He will be in court on Monday."


def _story(number):
    thing, place = _THINGS[number % 7], _PLACES[number % 3]
    lead = f"Police in {place} arrested a man of {20 + number} over a stolen {thing}."
    title = f"Police in {place} arrest man over stolen {thing}"
    summaries = {"40": f"Police arrest man over stolen {thing}", "120": lead}
    return {
        "title": title,
        "body": f"{lead} He will be in court on Monday.",
        "summaries": summaries,
    }


@cache
def english_model():
    with TemporaryDirectory() as name:
        rows, out = Path(name, "rows.jsonl"), Path(name, "model")
        rows.write_text("\n".join(json.dumps(_story(number)) for number in range(100)))
        options = ["--language", "en", "--preset", "tiny", "--objective", "mle"]
        main(["train", *options, "--train", str(rows), "--valid", str(rows), "--out", str(out)])
        return read_folder(out)


def add_english_slots():
    return [
        Slot.objects.create(name=f"en-{limit}", language="en", limit=limit, form=form)
        for limit, form in ((40, "headline"), (120, "sentences"))
    ]


def add_english_article(key="violin", body=BODY):
    receive([Incoming(TITLE, body, key)])
    return Revision.objects.get(article__key=key, is_current=True)
