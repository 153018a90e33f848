"""Django's own page for accounts, cut down to what has an effect here."""

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User

admin.site.site_header = admin.site.site_title = "Tanzaku"
admin.site.unregister([Group, User])


@admin.register(User)
class PeopleAdmin(UserAdmin):  # type: ignore[type-arg]
    fieldsets = (
        (None, {"fields": ("username", "password", "is_active", "is_staff", "is_superuser")}),
    )
    list_display = ("username", "is_active", "is_staff", "is_superuser", "last_login")
    list_filter = ()
