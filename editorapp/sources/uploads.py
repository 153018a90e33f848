"""What people do with an upload: send it, confirm it, discard it, or walk away."""

import hashlib
import re
from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from editorapp.sources.models import Piece, Upload

MAX_MEGABYTES = 64
_PIECE = 2**20
_ABANDONED = timedelta(days=1)
_REMEMBERED = timedelta(days=90)


def add(files: Sequence[UploadedFile], sender: User) -> Upload:
    """The same files again, while their upload is open, complete that one and make no other."""
    tidy()
    files = sorted(files, key=_place)
    names, checksum = [file.name for file in files], _checksum(files)
    with transaction.atomic():
        upload = Upload.objects.filter(
            sender=sender, checksum=checksum, state__in=Upload.OPEN
        ).first() or Upload.objects.create(sender=sender, checksum=checksum, names=names)
    if upload.state == Upload.State.ARRIVING:
        for position, file in enumerate(files):
            _store(upload, position, file)
        arriving = Upload.objects.filter(pk=upload.pk, state=Upload.State.ARRIVING)
        arriving.update(state=Upload.State.READING)
    return upload


def confirm(upload: Upload) -> None:
    ready = Upload.objects.filter(pk=upload.pk, state=Upload.State.READY)
    ready.update(state=Upload.State.IMPORTING)


def discard(upload: Upload) -> None:
    unconfirmed = Upload.objects.filter(pk=upload.pk, state__in=Upload.UNCONFIRMED)
    unconfirmed.update(state=Upload.State.DISCARDED, worker="", preview={})
    drop_files()


def tidy() -> None:
    now = timezone.now()
    old = Upload.objects.filter(created_at__lt=now - _ABANDONED)
    for abandoned in old.filter(state__in=Upload.UNCONFIRMED):
        discard(abandoned)
    drop_files()
    for forgotten in old.filter(created_at__lt=now - _REMEMBERED).exclude(state__in=Upload.OPEN):
        forgotten.delete()


def drop_files() -> None:
    """Those of every upload that has ended."""
    for pk in list(
        Piece.objects.exclude(upload__state__in=Upload.OPEN).values_list("pk", flat=True)
    ):
        Piece.objects.filter(pk=pk).delete()


def _place(file: UploadedFile) -> str:
    """By name, with 9 before 10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(30), file.name or "")


def _checksum(files: Sequence[UploadedFile]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(ascii((file.name, file.size)).encode())
        for chunk in file.chunks():
            digest.update(chunk)
    return digest.hexdigest()


def _store(upload: Upload, position: int, file: UploadedFile) -> None:
    file.seek(0)
    for number, data in enumerate(iter(lambda: file.read(_PIECE), b"")):
        piece = Piece(upload=upload, file=position, number=number, data=data)
        Piece.objects.bulk_create([piece], ignore_conflicts=True)
