"""What every page's header needs."""

from typing import Any

from django.http import HttpRequest

from editorapp.learning.models import Run


def navigation(request: HttpRequest) -> dict[str, Any]:
    return {"waiting_models": lambda: Run.objects.filter(state=Run.State.PASSED).count()}
