from editorapp.articles.models.articles import (
    MAX_BODY_LENGTH,
    MAX_KEY_LENGTH,
    MAX_SECTION_LENGTH,
    MAX_TITLE_LENGTH,
    MAX_URL_LENGTH,
    Article,
    Immutable,
    Revision,
    UnindexedRevision,
)
from editorapp.articles.models.dispatches import Dispatch, cancelled, held_back
from editorapp.articles.models.erasures import ErasedText
from editorapp.articles.models.statuses import MAX_WORD_LENGTH, Doubt, Status, StatusWord

__all__ = [
    "MAX_BODY_LENGTH",
    "MAX_KEY_LENGTH",
    "MAX_SECTION_LENGTH",
    "MAX_TITLE_LENGTH",
    "MAX_URL_LENGTH",
    "MAX_WORD_LENGTH",
    "Article",
    "Dispatch",
    "Doubt",
    "ErasedText",
    "Immutable",
    "Revision",
    "Status",
    "StatusWord",
    "UnindexedRevision",
    "cancelled",
    "held_back",
]
