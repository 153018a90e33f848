"""The admin's pages for erasing an article, and for the retention period."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Article
from editorapp.core.pages import admin_page, form_page, plain_labels, posted, showing_refusal
from editorapp.core.roles import signed_in
from editorapp.desk.reservations import why_hidden
from editorapp.erasure import erasing, retention, sqlite_file, studies
from editorapp.erasure.models import Retention

_MAX_PREVIEWED = 20


class RetentionForm(forms.Form):
    days = forms.IntegerField(
        label=_("Erase articles after this many days"),
        required=False,
        min_value=1,
        max_value=36_500,
        help_text=_("Leave it empty to keep articles for ever."),
    )


class FindForm(forms.Form):
    id = forms.ModelChoiceField(
        Article.objects.all(),
        to_field_name="key",
        label=_("The article’s id"),
        widget=forms.TextInput,
        error_messages={"invalid_choice": _("No article has this id.")},
    )


@admin_page
def erase_article(request: HttpRequest, pk: int) -> HttpResponse:
    """Ask whether to erase the article, and then do so."""
    article, admin = get_object_or_404(Article, pk=pk), signed_in(request)
    if request.method == "POST":
        with showing_refusal(request):
            erasing.erase([pk], admin, request.POST.getlist("study"))
        return redirect("erase_article", pk)
    context = {
        "article": article,
        "revision": None if why_hidden(pk, admin) else article.revisions.get(is_current=True),
        "study": studies.running_with([pk]).get(pk),
        "is_scrub_pending": sqlite_file.is_pending(),
    }
    return render(request, "erasure/article.html", context)


@admin_page
def erasing_settings(request: HttpRequest) -> HttpResponse:
    """Set the retention period once its preview is confirmed, or find an article to erase."""
    finder = FindForm(request.GET if "id" in request.GET else None)
    if finder.is_valid():
        return redirect("erase_article", finder.cleaned_data["id"].pk)
    current = Retention.current().days
    form = RetentionForm(posted(request), initial={"days": current})
    context: dict[str, Any] = {"finder": plain_labels(finder), "current": current}
    if form.is_valid():
        days = form.cleaned_data["days"]
        if days is None or request.POST.get("previewed") == str(days):
            retention.set_period(days, signed_in(request))
            messages.success(request, _("Saved."))
            return redirect("erasing")
        context |= _preview(days)
    return form_page(request, "erasure/settings.html", form, **context)


def _preview(days: int) -> dict[str, Any]:
    due = retention.due(days)
    newest = due.select_related("article").defer("search_text").order_by("-received_at")
    return {
        "days": days,
        "count": due.count(),
        "queued": due.filter(entry__isnull=False).count(),
        "newest": newest[:_MAX_PREVIEWED],
    }
