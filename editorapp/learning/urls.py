from django.urls import path

from editorapp.learning.views import runs, sources, versions

urlpatterns = [
    path("models/", versions.models, name="models"),
    path("models/<id:pk>/go-back/", versions.go_back, name="go_back"),
    path("models/<id:pk>/choose/", versions.choose, name="choose_model"),
    path("models/runs/", runs.history, name="runs"),
    path("models/runs/<id:pk>/", runs.one, name="run"),
    path("models/runs/<id:pk>/live/", runs.live, name="live_run"),
    path("models/schedule/", sources.schedule, name="schedule"),
    path("models/archives/", sources.archives, name="archives"),
    path("models/archives/<id:pk>/remove/", sources.remove_archive, name="remove_archive"),
]
