"""What tells this installation's feeds from any other's."""

import uuid

from django.db import models

from editorapp.articles.models import Article
from editorapp.delivery.webhooks.models import Delivery, Webhook

__all__ = ["Delivery", "Publisher", "Webhook"]

_COMMON = "urn:tanzaku:feed"


class Publisher(models.Model):
    """This installation. It is one row, so that it goes with a backup."""

    uuid = models.UUIDField(default=uuid.uuid4)
    last_common_article = models.PositiveBigIntegerField(default=0)
    """Articles up to this one are older than the row. Readers know them by ids without `uuid`."""

    @classmethod
    def current(cls) -> "Publisher":
        return cls.objects.get_or_create(pk=1)[0]

    def feed_id(self, slot_name: str) -> str:
        return _urn(self.uuid.urn, slot_name)

    def entry_id(self, slot_name: str, article: Article) -> str:
        is_common = article.pk <= self.last_common_article
        return _urn(_COMMON if is_common else self.uuid.urn, slot_name, article.key)


def _urn(*names: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, "/".join(names)).urn
