"""Every route."""

from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import path

from editorapp.desk import endpoints, pages
from editorapp.operations.health import healthz
from editorapp.operations.people import PasswordChange
from editorapp.studies import views as studies

admin.site.site_header = admin.site.site_title = "Tanzaku"

urlpatterns = [
    path("", pages.home, name="home"),
    path("paste/", pages.paste, name="paste"),
    path("desk/next/", pages.next_article, name="next"),
    path("desk/<int:pk>/", pages.desk, name="desk"),
    path("desk/<int:pk>/drafts/", endpoints.drafts, name="drafts"),
    path("desk/<int:pk>/save/", endpoints.save, name="save"),
    path("desk/<int:pk>/submit/", endpoints.submit, name="submit"),
    path("desk/<int:pk>/rate/", endpoints.rate, name="rate"),
    path("desk/<int:pk>/skip/", endpoints.skip, name="skip"),
    path("timings/", studies.timings, name="timings"),
    path("timings/edits.csv", studies.edits_csv, name="edits_csv"),
    path("healthz", healthz, name="healthz"),
    path("login/", auth.LoginView.as_view(redirect_authenticated_user=True), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("password/", PasswordChange.as_view(), name="password"),
    path("admin/", admin.site.urls),
]
