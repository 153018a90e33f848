from django.urls import path

from editorapp.sources.views import imports, sources

urlpatterns = [
    path("import/", imports.imports, name="import"),
    path("import/<id:pk>/", imports.upload, name="upload"),
    path("settings/sources/", sources.sources, name="sources"),
    path("settings/sources/<id:pk>/", sources.source, name="source"),
]
