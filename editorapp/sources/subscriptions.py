"""What an admin does with a source."""

from django.db import transaction

from editorapp.sources.models import Source

_SETTINGS = ("name", "url", "minutes", "allows_private")
_OF_THE_ADDRESS = ("etag", "last_modified", "checksum", "format", "error", "error_detail")


@transaction.atomic
def save(source: Source) -> None:
    """A poll under way was made on the old terms, so it loses its claim."""
    if source.pk is None:
        source.save()
        return
    stored = Source.objects.filter(pk=source.pk)
    stored.exclude(url=source.url).update(**dict.fromkeys(_OF_THE_ADDRESS, ""), changed_at=None)
    settings = {name: getattr(source, name) for name in _SETTINGS}
    stored.update(worker="", attempts=0, due_at=None, **settings)
    stored.filter(is_paused=False).update(is_wanted=True)


def poll_now(source: Source) -> None:
    Source.objects.filter(pk=source.pk).update(is_wanted=True)


def pause(source: Source) -> None:
    Source.objects.filter(pk=source.pk).update(is_paused=True, is_wanted=False)


def resume(source: Source) -> None:
    Source.objects.filter(pk=source.pk).update(is_paused=False, is_wanted=True)


def remove(source: Source) -> None:
    """Its articles stay."""
    Source.objects.filter(pk=source.pk).delete()
