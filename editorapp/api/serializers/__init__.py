"""The bodies of requests and responses.

The OpenAPI document names its components after these classes, and generated clients depend on
those names. It would also publish a class's docstring."""

from editorapp.api.serializers.articles import (
    ARTICLE_STATES,
    ArticleSerializer,
    ImportSerializer,
    ListedArticleSerializer,
    ReceiptSerializer,
    ReceiptsSerializer,
    RevisionSerializer,
    SentArticleSerializer,
)
from editorapp.api.serializers.base import LANGUAGES, ErrorSerializer, StrictSerializer
from editorapp.api.serializers.records import (
    ConditionSerializer,
    EditSerializer,
    JobSerializer,
    ModelVersionSerializer,
    SlotSerializer,
    StudySerializer,
)
from editorapp.api.serializers.summaries import (
    DraftSerializer,
    SummarySerializer,
    TextToSummarizeSerializer,
    WithdrawalSerializer,
    WordingSerializer,
    WordingsSerializer,
)

__all__ = [
    "ARTICLE_STATES",
    "LANGUAGES",
    "ArticleSerializer",
    "ConditionSerializer",
    "DraftSerializer",
    "EditSerializer",
    "ErrorSerializer",
    "ImportSerializer",
    "JobSerializer",
    "ListedArticleSerializer",
    "ModelVersionSerializer",
    "ReceiptSerializer",
    "ReceiptsSerializer",
    "RevisionSerializer",
    "SentArticleSerializer",
    "SlotSerializer",
    "StrictSerializer",
    "StudySerializer",
    "SummarySerializer",
    "TextToSummarizeSerializer",
    "WithdrawalSerializer",
    "WordingSerializer",
    "WordingsSerializer",
]
