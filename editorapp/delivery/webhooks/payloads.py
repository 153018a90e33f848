"""The body of a webhook's message."""

import json
from typing import Any

from editorapp.delivery.feeds import Feed, as_json, corrected_ids
from editorapp.delivery.webhooks.models import TAKEDOWNS, Delivery


def body_of(delivery: Delivery) -> bytes:
    timestamp = delivery.created_at.isoformat(timespec="milliseconds")
    data: dict[str, Any] = {}
    if delivery.event in TAKEDOWNS:
        data = {"slot": delivery.slot_name, "id": delivery.article_key, "reason": delivery.reason}
    elif summary := delivery.summary:
        feed = Feed(
            summary.slot,
            shown=[summary],
            removed=[],
            url="",
            next_url=None,
            corrected=corrected_ids([summary]),
            section="",
        )
        [item] = as_json(feed)["items"]
        data = {"slot": delivery.slot_name, **item}
    payload = {"type": delivery.event, "timestamp": timestamp, "data": data}
    return json.dumps(payload, ensure_ascii=False, separators=(",", ":")).encode()
