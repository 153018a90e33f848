"""Choosing independent raters, and their own page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from editorapp.articles.models import Revision
from editorapp.core.refusal import RefusalError
from editorapp.core.roles import signed_in
from editorapp.desk.reservations import record_views
from editorapp.desk.state import article_context
from editorapp.desk.views.pages import get_or_post
from editorapp.studies.forms.rules import RatersForm
from editorapp.studies.models import Study
from editorapp.studies.running import blind_rating
from editorapp.studies.views.pages import researchers_page


@researchers_page(Study.State.RUNNING, Study.State.CLOSED)
def raters(request: HttpRequest, study: Study) -> HttpResponse:
    form = RatersForm(request.POST or None, instance=study)
    if form.is_valid():
        study.raters.set(form.cleaned_data["raters"])
        messages.success(request, _("Saved."))
        return redirect("study_raters", study.pk)
    rows = []
    for rater in study.raters.order_by("username"):
        left, total = blind_rating.remaining(study, rater)
        rows.append((rater, total - len(left), total))
    return render(request, "studies/raters.html", {"study": study, "form": form, "rows": rows})


@get_or_post
@never_cache
def rate(request: HttpRequest, pk: int) -> HttpResponse:
    rater = signed_in(request)
    study = get_object_or_404(rater.studies_to_rate, pk=pk, state=Study.State.CLOSED)
    left, total = blind_rating.remaining(study, rater)
    if not left:
        messages.success(request, _("You have rated every text. Thank you."))
        return redirect("studies")
    sheet, done = left[0], total - len(left)
    if request.method == "POST":
        try:
            # A sheet that was sent twice must not count against the next.
            if request.POST.get("done") == str(done):
                blind_rating.judge(study, rater, sheet, request.POST.dict())
            return redirect("study_rate", pk)
        except RefusalError as refusal:
            messages.error(request, str(refusal))
    revision = Revision.objects.get(pk=sheet.revision_id)
    record_views(rater, [revision.article_id])
    context = {"study": study, "sheet": sheet, "done": done, "total": total}
    return render(request, "studies/rate.html", article_context(revision) | context)
