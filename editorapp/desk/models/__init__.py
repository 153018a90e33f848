from editorapp.desk.models.claims import Claim, Dismissal, Entry, Purpose, Reservation, Sighting
from editorapp.desk.models.edits import RATINGS, Edit, Event, HelpUse, MeaningCheck, Page
from editorapp.desk.models.preferences import Preferences
from editorapp.desk.models.summaries import FeedToken, Summary

__all__ = [
    "RATINGS",
    "Claim",
    "Dismissal",
    "Edit",
    "Entry",
    "Event",
    "FeedToken",
    "HelpUse",
    "MeaningCheck",
    "Page",
    "Preferences",
    "Purpose",
    "Reservation",
    "Sighting",
    "Summary",
]
