from editorapp.drafting.models.drafts import Draft, Recipe
from editorapp.drafting.models.jobs import DraftJob, HelpRequest, TextRequest, VerifyRequest
from editorapp.drafting.models.servers import ModelServer
from editorapp.drafting.models.slots import Slot
from editorapp.drafting.models.versions import ModelVersion, VerifierVersion

__all__ = [
    "Draft",
    "DraftJob",
    "HelpRequest",
    "ModelServer",
    "ModelVersion",
    "Recipe",
    "Slot",
    "TextRequest",
    "VerifierVersion",
    "VerifyRequest",
]
