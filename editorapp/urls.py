"""Every route."""

from django.contrib import admin
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.i18n import set_language

from editorapp.desk.views import assistance, endpoints, history, pages, reviews
from editorapp.desk.views.feeds import feed
from editorapp.desk.views.home import home
from editorapp.operations import feeds, people, preferences, slots
from editorapp.operations.accounts import PasswordChange
from editorapp.operations.health import healthz
from editorapp.studies import views as studies

admin.site.site_header = admin.site.site_title = "Tanzaku"

urlpatterns = [
    path("", home, name="home"),
    path("paste/", pages.paste, name="paste"),
    path("desk/next/", pages.next_article, name="next"),
    path("desk/<int:pk>/", pages.desk, name="desk"),
    path("desk/<int:pk>/drafts/", endpoints.drafts, name="drafts"),
    path("desk/<int:pk>/save/", endpoints.save, name="save"),
    path("desk/<int:pk>/submit/", endpoints.submit, name="submit"),
    path("desk/<int:pk>/rate/", endpoints.rate, name="rate"),
    path("desk/<int:pk>/skip/", endpoints.skip, name="skip"),
    path("desk/<int:pk>/check/", assistance.check),
    path("desk/<int:pk>/help/", assistance.ask_for_help),
    path("desk/<int:pk>/help/<int:request_id>/", assistance.wait_for_help),
    path("articles/<int:pk>/", history.article, name="article"),
    path("articles/<int:pk>/open/", pages.open_article, name="open"),
    path("articles/<int:pk>/correct/<int:slot_id>/", pages.open_article, name="correct"),
    path("articles/<int:pk>/urgency/", history.urgency, name="urgency"),
    path("summaries/<int:pk>/withdraw/", history.withdraw, name="withdraw"),
    path("review/", reviews.reviews, name="reviews"),
    path("review/<int:pk>/", reviews.submission, name="review"),
    path("feeds/<str:name>.json", feed, {"kind": "json"}, name="json_feed"),
    path("feeds/<str:name>.atom", feed, {"kind": "atom"}, name="atom_feed"),
    path("figures/", studies.figures, name="figures"),
    path("figures/edits.csv", studies.own_csv, name="own_csv"),
    path("timings/", studies.timings, name="timings"),
    path("timings/edits.csv", studies.edits_csv, name="edits_csv"),
    path("settings/", preferences.workflow, name="workflow"),
    path("settings/slots/", slots.slots, name="slots"),
    path("settings/slots/<int:pk>/", slots.slot, name="slot"),
    path("settings/words/", preferences.words, name="words"),
    path("settings/feeds/", feeds.feeds, name="feeds"),
    path("settings/feeds/<int:pk>/revoke/", feeds.revoke, name="revoke"),
    path("settings/people/", people.people, name="people"),
    path("settings/people/<int:pk>/", people.person, name="person"),
    path("settings/people/<int:pk>/password/", people.reset_password, name="reset_password"),
    path("healthz", healthz, name="healthz"),
    path("language/", login_not_required(set_language), name="language"),
    path("login/", auth.LoginView.as_view(redirect_authenticated_user=True), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("password/", PasswordChange.as_view(), name="password"),
    path("admin/", admin.site.urls),
]
