"""The root of the routes. Each app has its own urls.py, with whole paths."""

from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, register_converter
from django.urls.converters import IntConverter
from django.views.i18n import set_language


class IdConverter(IntConverter):
    regex = "[0-9]{1,18}"  # A longer number would overflow the database's integers.


register_converter(IdConverter, "id")
handler400 = "editorapp.error_pages.bad_request"
handler500 = "editorapp.error_pages.server_error"

urlpatterns = [
    path("", include("editorapp.desk.urls")),
    path("", include("editorapp.delivery.urls")),
    path("", include("editorapp.studies.urls")),
    path("", include("editorapp.learning.urls")),
    path("", include("editorapp.sources.urls")),
    path("", include("editorapp.erasure.urls")),
    path("", include("editorapp.api.urls")),
    path("", include("editorapp.settings_pages.urls")),
    path("", include("editorapp.accounts.urls")),
    path("", include("editorapp.operations.urls")),
    path("language/", login_not_required(set_language), name="language"),
]
