"""The body of a webhook's message."""

import json
from typing import Any

from editorapp.delivery.feeds import json_item
from editorapp.delivery.webhooks.models import TAKEDOWNS, Delivery
from editorapp.desk.publishing import corrected_ids


def body_of(delivery: Delivery) -> bytes:
    timestamp = delivery.created_at.isoformat(timespec="milliseconds")
    data: dict[str, Any] = {}
    if delivery.event in TAKEDOWNS:
        data = {"slot": delivery.slot_name, "id": delivery.article_key, "reason": delivery.reason}
    elif summary := delivery.summary:
        data = {"slot": delivery.slot_name, **json_item(summary, corrected_ids([summary]))}
    payload = {"type": delivery.event, "timestamp": timestamp, "data": data}
    return json.dumps(payload, ensure_ascii=False, separators=(",", ":")).encode()
