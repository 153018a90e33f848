"""Erasing articles from uploads, and from the reports of uploads and polls."""

from collections.abc import Collection

from django.utils.translation import gettext_noop

from editorapp.articles.incoming import Incoming
from editorapp.articles.mentions import ERASED
from editorapp.erasure.targets import Targets
from editorapp.sources import importing, uploads
from editorapp.sources.models import Source, Upload

_STOPPED = gettext_noop("It held an article that has been erased. Upload it again for the rest.")


def open_uploads_with(targets: Targets) -> list[int]:
    """Return the uploads whose files or previews have one of the articles."""
    return [
        upload.pk
        for upload in Upload.objects.filter(state__in=Upload.OPEN)
        if targets.mentions.are_in(upload.preview) or _has_item(upload, targets)
    ]


def erase(targets: Targets, upload_ids: Collection[int]) -> None:
    """Stop these uploads, since a file cannot lose one article, and clean the reports of all."""
    stopped = Upload.objects.filter(pk__in=upload_ids, state__in=Upload.OPEN)
    stopped.end(Upload.State.FAILED, _STOPPED)
    uploads.drop_files()
    for model, fields in (
        (Upload, ("skipped", "faults", "names", "left_out")),
        (Source, ("skipped",)),
    ):
        for field in fields:
            for pk, lines in model.objects.values_list("pk", field):
                cleaned = [ERASED if targets.mentions.are_in(line) else line for line in lines]
                if cleaned != lines:
                    model.objects.filter(pk=pk).update(**{field: cleaned})
    for source in Source.objects.all():
        if targets.mentions.are_in(source.detail):
            Source.objects.filter(pk=source.pk).update(error_detail="", error_details={})


def _has_item(upload: Upload, targets: Targets) -> bool:
    return any(
        item.key in targets.keys or (isinstance(item, Incoming) and item.checksum in targets.hashes)
        for item in importing.items_in(upload)
    )
