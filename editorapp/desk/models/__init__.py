from editorapp.desk.models.claims import (
    ENDED_AT,
    ArticleView,
    Claim,
    Dismissal,
    Purpose,
    QueueEntry,
    Reservation,
    UnratedArticle,
)
from editorapp.desk.models.edits import RATINGS, Edit, Event, HelpUse, MeaningCheck, Page
from editorapp.desk.models.preferences import Preferences
from editorapp.desk.models.sections import ChosenSection
from editorapp.desk.models.summaries import FeedToken, Summary

__all__ = [
    "ENDED_AT",
    "RATINGS",
    "ArticleView",
    "ChosenSection",
    "Claim",
    "Dismissal",
    "Edit",
    "Event",
    "FeedToken",
    "HelpUse",
    "MeaningCheck",
    "Page",
    "Preferences",
    "Purpose",
    "QueueEntry",
    "Reservation",
    "Summary",
    "UnratedArticle",
]
