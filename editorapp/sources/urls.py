from django.urls import path

from editorapp.sources import views

urlpatterns = [
    path("import/", views.imports, name="import"),
    path("import/<id:pk>/", views.upload, name="upload"),
    path("settings/sources/", views.sources, name="sources"),
    path("settings/sources/<id:pk>/", views.source, name="source"),
]
