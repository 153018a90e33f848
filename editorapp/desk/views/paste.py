"""Pasting an article, or a newer text of one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from editorapp.articles.forms import PasteForm
from editorapp.articles.holds import ErasedError, receive_paste
from editorapp.articles.models import Revision
from editorapp.core.pages import posted
from editorapp.core.refusal import RefusalError
from editorapp.core.roles import Ability, abilities_of, needs, signed_in
from editorapp.desk.reservations import why_hidden
from editorapp.desk.views.pages import open_article
from editorapp.drafting import languages


@require_http_methods(["GET", "POST"])  # May be cached, so that Back keeps the pasted text.
@needs(Ability.EDIT)
def paste(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Store a pasted text and open it. With `pk`, it is a newer text of that article."""
    current = None if pk is None else get_object_or_404(Revision, article=pk, is_current=True)
    is_hidden = current and why_hidden(current.article_id, signed_in(request))
    if is_hidden and request.method == "GET":  # What is posted is still news, and is stored.
        return redirect("article", pk)
    form = PasteForm(posted(request), current)
    if form.is_valid():
        is_chief = Ability.REVIEW in abilities_of(signed_in(request))
        text, until = form.article(), form.cleaned_data["embargo"]
        try:
            article = receive_paste(text, until, may_shorten=is_chief)
        except ErasedError as refusal:
            form.add_error("body", str(refusal))
        except RefusalError as refusal:
            form.add_error("embargo", str(refusal))
        else:
            return open_article(request, article.pk)
    context = {"form": form, "current": current, "languages": languages.in_use()}
    return render(request, "desk/paste.html", context | {"is_hidden": is_hidden})
