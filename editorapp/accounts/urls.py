from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import path

from editorapp.accounts import people, sign_in

urlpatterns = [
    path("login/", sign_in.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", sign_in.PasswordChange.as_view(), name="password"),
    path("settings/people/", people.people, name="people"),
    path("settings/people/<id:pk>/", people.person, name="person"),
    path("settings/people/<id:pk>/password/", people.reset_password, name="reset_password"),
    # These two hide the admin's own, which would check passwords without the throttle.
    path("admin/login/", sign_in.AdminSignIn.as_view()),
    path("admin/password_change/", sign_in.PasswordChange.as_view()),
    path("admin/", admin.site.urls),
]
