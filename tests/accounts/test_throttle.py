from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client

from editorapp.accounts.models import LoginAttempt

pytestmark = pytest.mark.django_db


def sign_in(browser, name="editor", password="secret", address="/login/"):
    response = browser.post(address, {"username": name, "password": password})
    browser.cookies.pop("sessionid", None)
    return response


def guess(name="editor", browser=None, times=10, address="/login/"):
    answers = [sign_in(browser or Client(), name, "wrong", address) for _ in range(times)]
    return [answer.status_code for answer in answers]


def pass_minutes(minutes):
    LoginAttempt.objects.update(made_at=F("made_at") - timedelta(minutes=minutes))


@pytest.mark.parametrize("address", ["/login/", "/admin/login/"])
def test_after_ten_wrong_passwords_even_the_right_one_waits_ten_minutes(admin_user, address):
    assert guess("admin", times=5) + guess("admin", times=5, address=address) == [200] * 10
    pass_minutes(7)
    refusal = sign_in(Client(), "admin", "password", address)
    assert (refusal.status_code, "Try again in 3 minutes" in refusal.text) == (429, True)
    assert 120 < int(refusal["Retry-After"]) <= 180
    assert guess("admin", address=address) == [429] * 10  # These do not lengthen the wait.
    pass_minutes(3)
    assert sign_in(Client(), "admin", "password", address).status_code == 302
    assert not LoginAttempt.objects.exists()


def test_the_answers_do_not_tell_which_accounts_exist(editor):
    assert guess("editor", times=11) == guess("nobody", times=11) == [200] * 10 + [429]
    assert "nobody" not in str(list(LoginAttempt.objects.values()))


def test_another_spelling_of_a_name_gets_no_more_guesses(editor):
    guess()
    assert guess(" ｅditor ", times=1) == [429]


def test_one_persons_failures_keep_nobody_else_out(editor, chief, client):
    guess(browser=client)
    assert sign_in(client, "chief").status_code == 302


def test_right_passwords_are_not_counted(editor):
    assert {sign_in(Client()).status_code for _ in range(11)} == {302}


def test_a_stranger_cannot_keep_editors_out_of_a_browser_that_they_have_used(editor, chief, client):
    for name in ("editor", "chief"):
        sign_in(client, name)
        guess(name)
    assert [sign_in(client, name).status_code for name in ("editor", "chief")] == [302, 302]


def test_a_known_browser_has_ten_guesses_of_its_own(editor):
    shared, own = Client(), Client()
    for browser in (shared, own):
        sign_in(browser)
    assert guess(browser=shared, times=11) == [200] * 10 + [429]
    assert sign_in(own).status_code == 302


def test_only_the_password_makes_a_browser_known(editor, chief):
    colleague, made_up, left_open = Client(), Client(), Client()
    sign_in(colleague, "chief")
    made_up.cookies["known"] = "a" * 32 + ".é."
    left_open.force_login(editor)
    sign_in(left_open, password="wrong")
    guess()
    assert {sign_in(browser).status_code for browser in (colleague, made_up, left_open)} == {429}


def test_a_new_password_lets_its_owner_in_at_once(editor):
    guess()
    editor.set_password("a new phrase")
    editor.save()
    assert sign_in(Client(), password="a new phrase").status_code == 302


@pytest.mark.parametrize("address", ["/password/", "/admin/password_change/"])
def test_the_old_password_cannot_be_guessed_at_an_open_desk(admin_client, address):
    def change(old):
        new = dict.fromkeys(["new_password1", "new_password2"], "a new phrase")
        return admin_client.post(address, new | {"old_password": old})

    assert [change("wrong").status_code for _ in range(10)] == [200] * 10
    refusal = change("password")
    assert (refusal.status_code, "Retry-After" in refusal) == (429, True)
    pass_minutes(10)
    assert change("password").status_code == 302

    admin_client.cookies.pop("sessionid")
    guess("admin")
    assert sign_in(admin_client, "admin", "a new phrase").status_code == 302


@pytest.mark.parametrize("name", ["", "a\0b"])
def test_a_name_that_cannot_be_one_is_an_error_in_the_form(client, name):
    assert "username" in sign_in(client, name).context["form"].errors


@pytest.mark.django_db(transaction=True)
def test_guesses_at_the_same_moment_get_no_further(editor):
    def four_guesses(_):
        try:
            return guess(times=4)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        answers = [status for some in pool.map(four_guesses, range(6)) for status in some]
    assert sorted(answers) == [200] * 10 + [429] * 14
