from django.urls import path

from editorapp.learning.promotion import choose, go_back_to
from editorapp.learning.views import adding, runs, servers, settings, trials, versions

urlpatterns = [
    path("models/", versions.models, name="models"),
    path("models/<id:pk>/go-back/", versions.switch, {"action": go_back_to}, name="go_back"),
    path("models/<id:pk>/choose/", versions.switch, {"action": choose}, name="choose_model"),
    path("models/add/", adding.add_model, name="add_model"),
    path("models/add/server/", servers.add_server, name="add_server"),
    path("models/<id:pk>/server/", servers.edit_server, name="edit_server"),
    path("models/add-english/", adding.add_english, name="add_english"),
    path("models/downloads/<id:pk>/remove/", adding.remove_download, name="remove_download"),
    path("models/slots/<id:pk>/", versions.assign, name="assign_model"),
    path("models/slots/<id:pk>/try/", trials.start, name="try_model"),
    path("models/trials/", trials.history, name="model_trials"),
    path("models/trials/<id:pk>/", trials.detail, name="model_trial"),
    path("models/trials/<id:pk>/remove/", trials.remove, name="remove_model_trial"),
    path("models/runs/", runs.history, name="runs"),
    path("models/runs/<id:pk>/", runs.detail, name="run"),
    path("models/runs/<id:pk>/live/", runs.live, name="live_run"),
    path("models/schedule/", settings.schedule, name="schedule"),
    path("models/archives/", settings.archives, name="archives"),
    path("models/archives/<id:pk>/remove/", settings.remove_archive, name="remove_archive"),
]
