"""Adding a newsroom's earlier articles and summaries as training data."""

import hashlib
from pathlib import Path

from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.articles.incoming import Incoming
from editorapp.articles.models import ErasedText
from editorapp.core.refusal import RefusalError
from editorapp.learning.dataset import archive_cases
from editorapp.learning.models import Archive, ArchivedArticle
from summarizer.corpus import article_in
from summarizer.errors import InputError
from summarizer.evaluation.cases import cases_in, is_about
from summarizer.jsonlines import Row, rows_in
from summarizer.models.fingerprints import fingerprint
from summarizer.text.language import Language
from summarizer.textfiles import decode

_BATCH_SIZE = 200  # Short transactions leave the database free for editors.
_SAMPLE_SIZE = 200


def add_archive(data: bytes, name: str) -> Archive:
    """Check a whole file, and then store it. An upload that was cut short is safe to repeat.

    Erased articles are passed over. So are English ones: English is learnt only from the desk.
    """
    path = Path(name)
    found = list(rows_in(decode(data, path), path))
    if not found:
        raise InputError(_("{name}: the file has no rows.").format(name=path))
    rows = [
        _parse_row(row) for row in found if Language.of(article_in(row).text) == Language.JAPANESE
    ]
    if not rows:
        raise RefusalError(
            _("Its articles are in English. An archive teaches only Japanese models.")
        )
    erased = set(ErasedText.objects.values_list("fingerprint", flat=True))
    rows = [row for row in rows if row.fingerprint not in erased]
    details = {"articles": len(rows), "summaries": sum(len(row.summaries) for row in rows)}
    archive, _is_new = Archive.objects.get_or_create(
        checksum=hashlib.sha256(data).hexdigest(), defaults={"name": name[:255], **details}
    )
    if archive.added_at:
        raise RefusalError(_("This file has been added already, as %(name)s.") % {"name": archive})
    for row in rows:
        row.archive = archive
    for start in range(0, len(rows), _BATCH_SIZE):
        ArchivedArticle.objects.bulk_create(
            rows[start : start + _BATCH_SIZE], ignore_conflicts=True
        )
    archive.added_at = timezone.now()
    archive.save()
    return archive


def looks_misaligned(archive: Archive) -> bool:
    """Tell whether many summaries seem to be of other articles, as after sorting one column."""
    cases = archive_cases(archive.rows.order_by("fingerprint")[:_SAMPLE_SIZE])
    return sum(is_about(case.text, case.article) for case in cases) < 0.8 * len(cases)


def _parse_row(row: Row) -> ArchivedArticle:
    cases = cases_in(row)
    title, body = cases[0].article
    try:
        Incoming(title, body)
    except ValueError as error:
        raise row.error(error) from error
    if any("\0" in case.text for case in cases):
        raise row.error(
            _("a summary has a NUL character ({code}). Remove it.").format(code=r"\u0000")
        )
    summaries = [[case.constraints.limit, case.constraints.form, case.text] for case in cases]
    return ArchivedArticle(
        line=row.line, title=title, body=body, summaries=summaries, fingerprint=fingerprint(body)
    )
