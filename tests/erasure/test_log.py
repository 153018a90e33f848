from editorapp.audit.models import AuditEntry
from editorapp.desk import claims, publishing
from editorapp.desk.models import Summary
from tests.editorapp.work import finish
from tests.learning.steps import begin, end


def entries():
    fields = ("username", "action", "subject", "detail")
    return list(AuditEntry.objects.order_by("pk").values_list(*fields))


def test_a_withdrawal_is_logged_without_its_reason(add_article, editor, chief, admin_client):
    finish(claims.switch_to(editor, add_article().article))
    publishing.withdraw(Summary.objects.get(slot__limit=17), chief, "誤報")
    assert entries() == [("chief", "withdrew", "a1", "17")]
    assert len(admin_client.get("/settings/log/?q=chief&action=withdrew").context["page"]) == 1
    assert len(admin_client.get("/settings/log/?action=erased").context["page"]) == 0


def test_each_change_of_roles_is_logged_wherever_it_is_made(editor, admin_client):
    for _ in range(2):
        admin_client.post(f"/settings/people/{editor.pk}/", {"roles": "chief", "is_active": "on"})
    admin_client.post(f"/admin/auth/user/{editor.pk}/change/", {"username": "editor"})
    passwords = dict.fromkeys(("password1", "password2"), "a long password")
    admin_client.post("/settings/people/", {"username": "new", "roles": "rater", **passwords})
    assert entries() == [
        ("admin", "roles", "editor", "editor → chief"),
        ("admin", "roles", "editor", "chief → —"),
        ("admin", "roles", "new", "— → rater"),
    ]


def test_promoting_and_going_back_are_logged(slots, admin_client):
    run = end(begin())
    admin_client.post(f"/models/runs/{run.pk}/", {"action": "promote"})
    admin_client.post(f"/models/{run.parent_id}/go-back/")
    admin_client.post(f"/models/runs/{run.pk}/", {"action": "promote"})  # Refused.
    assert entries() == [
        ("admin", "promoted", run.candidate.name, ""),
        ("admin", "switched", run.parent.name, ""),
    ]
