"""Choosing independent raters, and their own page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from editorapp.articles.models import Revision
from editorapp.core.pages import page, showing_refusal
from editorapp.core.roles import signed_in
from editorapp.desk.reservations import record_views
from editorapp.desk.state import article_context
from editorapp.studies.forms.rules import RatersForm
from editorapp.studies.models import Study
from editorapp.studies.running.blind_rating import rating_progress, save_ratings
from editorapp.studies.views.pages import started_page


@started_page
def raters(request: HttpRequest, study: Study) -> HttpResponse:
    form = RatersForm(study, request.POST or None)
    if form.is_valid():
        study.raters.set(form.cleaned_data["raters"])
        messages.success(request, _("Saved."))
        return redirect("study_raters", study.pk)
    rows = [(rater, rating_progress(study, rater)) for rater in study.raters.order_by("username")]
    return render(request, "studies/raters.html", {"study": study, "form": form, "rows": rows})


@page(post=True)
def rate(request: HttpRequest, pk: int) -> HttpResponse:
    rater = signed_in(request)
    study = get_object_or_404(rater.studies_to_rate, pk=pk, state=Study.State.CLOSED)
    remaining, done, total = rating_progress(study, rater)
    if not remaining:
        messages.success(request, _("You have rated every text. Thank you."))
        return redirect("studies")
    sheet = remaining[0]
    if request.method == "POST":
        with showing_refusal(request):
            # A sheet that was sent twice must not count against the next.
            if request.POST.get("done") == str(done):
                save_ratings(study, rater, sheet, request.POST.dict())
            return redirect("study_rate", pk)
    revision = Revision.objects.get(pk=sheet.revision_id)
    record_views(rater, [revision.article_id])
    context = {"study": study, "sheet": sheet, "done": done, "total": total}
    return render(request, "studies/rate.html", article_context(revision) | context)
