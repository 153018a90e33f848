"""Adding a model, or English."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from editorapp.core.pages import admin_page, form_page, posted, showing_refusal
from editorapp.core.refusal import RefusalError
from editorapp.learning import downloads
from editorapp.learning.forms import HuggingFaceForm
from editorapp.learning.models import ModelDownload


@admin_page
def add_model(request: HttpRequest) -> HttpResponse:
    form = HuggingFaceForm(posted(request))
    if form.is_valid():
        try:
            downloads.request(**form.cleaned_data)
            return redirect("models")
        except RefusalError as refusal:
            form.add_error("name", str(refusal))
    return form_page(request, "learning/add.html", form)


@admin_page
def add_english(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        with showing_refusal(request):
            downloads.add_english()
    return redirect("models")


@admin_page
def remove_download(request: HttpRequest, pk: int) -> HttpResponse:
    download = get_object_or_404(ModelDownload, pk=pk)
    if request.method == "POST":
        downloads.remove(download)
    return redirect("models")
