import pytest

from editorapp.core.roles import set_roles


@pytest.fixture
def researcher(client, django_user_model, slots):
    """Signed in on `client`."""
    user = django_user_model.objects.create_user("researcher")
    set_roles(user, ["researcher"])
    client.force_login(user)
    return user
