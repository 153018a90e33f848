from django.urls import path

from editorapp.operations import health, status

urlpatterns = [
    path("status/", status.status, name="status"),
    path("healthz", health.healthz, name="healthz"),
]
