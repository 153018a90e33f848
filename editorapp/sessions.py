"""Django's sessions in the database, looked up by a prepared query."""

from datetime import datetime

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from editorapp.prepared import Prepared


class SessionStore(db.SessionStore):  # Signatures depend on this name.
    def _get_session_from_db(self) -> Session | None:
        if not (found := _live(self.session_key or "", timezone.now())):
            self._session_key = None
        return next(iter(found), None)


@Prepared
def _live(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)
