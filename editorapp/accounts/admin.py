"""Django's own page for accounts, cut down to what has an effect here."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext as _

from editorapp.audit.log import recording_roles
from editorapp.core.roles import signed_in
from editorapp.desk.models import Claim

admin.site.site_header = admin.site.site_title = "Tanzaku"
admin.site.unregister([Group, User])


@admin.register(User)
class PeopleAdmin(UserAdmin):  # type: ignore[type-arg]
    fieldsets = (
        (None, {"fields": ("username", "password", "is_active", "is_staff", "is_superuser")}),
    )
    list_display = ("username", "is_active", "is_staff", "is_superuser", "last_login")
    list_filter = ()

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        with recording_roles(signed_in(request), obj):
            super().save_model(request, obj, form, change)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Refuse at once for someone who has worked at the desk. Django would list every claim."""
        if Claim.objects.filter(Q(editor__in=objs) | Q(reviewer__in=objs)).exists():
            return [], {}, set(), [_("Work at the desk")]
        return super().get_deleted_objects(objs, request)
