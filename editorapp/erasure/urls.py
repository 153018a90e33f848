from django.urls import path

from editorapp.erasure import views

urlpatterns = [
    path("articles/<id:pk>/erase/", views.erase_article, name="erase_article"),
    path("settings/erasing/", views.erasing_settings, name="erasing"),
]
