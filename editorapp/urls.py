"""Every route."""

from django.contrib import admin
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, register_converter
from django.urls.converters import IntConverter
from django.views.i18n import set_language

from editorapp.desk.views import assistance, endpoints, history, pages, reviews
from editorapp.desk.views.feeds import feed
from editorapp.desk.views.home import home
from editorapp.learning.views import runs, sources, versions
from editorapp.operations import feeds, people, preferences, slots
from editorapp.operations.accounts import AdminSignIn, PasswordChange, SignIn
from editorapp.operations.bad_requests import bad_request
from editorapp.operations.health import healthz
from editorapp.operations.outage import server_error
from editorapp.operations.status import status
from editorapp.studies.views import participation, planning, rating, studies, timings


class IdConverter(IntConverter):
    regex = "[0-9]{1,18}"  # A longer number would overflow the database's integers.


register_converter(IdConverter, "id")
admin.site.site_header = admin.site.site_title = "Tanzaku"
handler400 = bad_request
handler500 = server_error

urlpatterns = [
    path("", home, name="home"),
    path("paste/", pages.paste, name="paste"),
    path("desk/next/", pages.next_article, name="next"),
    path("desk/<id:pk>/", pages.desk, name="desk"),
    path("desk/<id:pk>/drafts/", endpoints.drafts, name="drafts"),
    path("desk/<id:pk>/save/", endpoints.save, name="save"),
    path("desk/<id:pk>/submit/", endpoints.submit, name="submit"),
    path("desk/<id:pk>/rate/", endpoints.rate, name="rate"),
    path("desk/<id:pk>/skip/", endpoints.skip, name="skip"),
    path("desk/<id:pk>/check/", assistance.check),
    path("desk/<id:pk>/meaning/", assistance.check_meaning),
    path("desk/<id:pk>/help/", assistance.ask_for_help),
    path("desk/<id:pk>/help/<id:request_id>/", assistance.wait_for_help),
    path("articles/<id:pk>/", history.article, name="article"),
    path("articles/<id:pk>/open/", pages.open_article, name="open"),
    path("articles/<id:pk>/correct/<id:slot_id>/", pages.open_article, name="correct"),
    path("articles/<id:pk>/urgency/", history.urgency, name="urgency"),
    path("articles/<id:pk>/dismiss/", history.dismiss, name="dismiss"),
    path("articles/<id:pk>/let-out/", history.let_out, name="lift_hold"),
    path("articles/<id:pk>/paste/", pages.paste, name="paste_update"),
    path("summaries/<id:pk>/withdraw/", history.withdraw, name="withdraw"),
    path("review/", reviews.reviews, name="reviews"),
    path("review/<id:pk>/", reviews.submission, name="review"),
    path("feeds/<str:name>.json", feed, {"kind": "json"}, name="json_feed"),
    path("feeds/<str:name>.atom", feed, {"kind": "atom"}, name="atom_feed"),
    path("figures/", timings.figures, name="figures"),
    path("figures/edits.csv", timings.own_csv, name="own_csv"),
    path("timings/", timings.timings, name="timings"),
    path("timings/edits.csv", timings.edits_csv, name="edits_csv"),
    path("studies/", studies.studies, name="studies"),
    path("studies/new/", planning.new, name="new_study"),
    path("studies/<id:pk>/", studies.study, name="study"),
    path("studies/<id:pk>/rules/", planning.rules, name="study_rules"),
    path("studies/<id:pk>/conditions/", planning.conditions, name="study_conditions"),
    path("studies/<id:pk>/articles/", planning.articles, name="study_articles"),
    path("studies/<id:pk>/articles.jsonl", planning.article_file, name="study_article_file"),
    path("studies/<id:pk>/drafts/", planning.drafts, name="study_drafts"),
    path("studies/<id:pk>/raters/", rating.raters, name="study_raters"),
    path("studies/<id:pk>/results/", studies.results, name="study_results"),
    path("studies/<id:pk>/export.zip", studies.export, name="study_export"),
    path("studies/<id:pk>/take-part/", participation.take_part, name="take_part"),
    path("studies/<id:pk>/items/<id:position>/", participation.item, name="study_item"),
    path("studies/<id:pk>/rate/", rating.rate, name="study_rate"),
    path("settings/", preferences.workflow, name="workflow"),
    path("settings/slots/", slots.slots, name="slots"),
    path("settings/slots/<id:pk>/", slots.slot, name="slot"),
    path("settings/words/", preferences.words, name="words"),
    path("settings/feeds/", feeds.feeds, name="feeds"),
    path("settings/feeds/<id:pk>/revoke/", feeds.revoke, name="revoke"),
    path("settings/people/", people.people, name="people"),
    path("settings/people/<id:pk>/", people.person, name="person"),
    path("settings/people/<id:pk>/password/", people.reset_password, name="reset_password"),
    path("models/", versions.models, name="models"),
    path("models/<id:pk>/go-back/", versions.go_back, name="go_back"),
    path("models/<id:pk>/choose/", versions.choose, name="choose_model"),
    path("models/runs/", runs.history, name="runs"),
    path("models/runs/<id:pk>/", runs.one, name="run"),
    path("models/runs/<id:pk>/live/", runs.live, name="live_run"),
    path("models/schedule/", sources.schedule, name="schedule"),
    path("models/archives/", sources.archives, name="archives"),
    path("models/archives/<id:pk>/remove/", sources.remove_archive, name="remove_archive"),
    path("status/", status, name="status"),
    path("healthz", healthz, name="healthz"),
    path("language/", login_not_required(set_language), name="language"),
    path("login/", SignIn.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("password/", PasswordChange.as_view(), name="password"),
    path("", include("editorapp.sources.urls")),
    path("", include("editorapp.api.urls")),
    # These two hide the admin's own, which would check passwords without the throttle.
    path("admin/login/", AdminSignIn.as_view()),
    path("admin/password_change/", PasswordChange.as_view()),
    path("admin/", admin.site.urls),
]
