"""An editor's own figures."""

from datetime import timedelta
from itertools import groupby
from statistics import median
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from editorapp.desk.models import Edit, Purpose

_PERIODS = {1: _("Today"), 7: _("Last 7 days"), 30: _("Last 30 days")}


def own_figures(editor: User) -> list[dict[str, Any]]:
    """One row for each period and slot with submitted work."""
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    submitted = Edit.objects.filter(
        claim__editor=editor, state=Edit.State.SUBMITTED, purpose=Purpose.DAILY
    )
    rows = []
    for days, period in _PERIODS.items():
        edits = submitted.filter(claim__submitted_at__gte=midnight - timedelta(days=days - 1))
        values = edits.order_by("slot__limit", "slot_id").values_list(
            "slot__name", "edit_seconds", "text", "draft__text"
        )
        for slot, group in groupby(values, key=lambda value: value[0]):
            _slots, seconds, texts, drafts = zip(*group, strict=True)
            rows.append(
                {
                    "period": period,
                    "slot": slot,
                    "count": len(seconds),
                    "median_seconds": median(seconds),
                    "minutes": sum(seconds) / 60,
                    "unchanged": sum(a == b for a, b in zip(texts, drafts, strict=True)),
                }
            )
    return rows
