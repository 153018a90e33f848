import polib

from tests.files import ROOT

CATALOGUE = ROOT / "editorapp/locale/ja/LC_MESSAGES/django.po"


def test_the_compiled_catalogue_is_complete_and_up_to_date():
    def messages(entries):
        return {(e.msgctxt, e.msgid): e.msgstr or e.msgstr_plural for e in entries}

    source = polib.pofile(CATALOGUE)
    assert source.percent_translated() == 100
    assert messages(polib.mofile(CATALOGUE.with_suffix(".mo"))) == messages(source)


def test_the_browsers_language_is_used(admin_client):
    assert "記事を貼り付け" in admin_client.get("/", headers={"Accept-Language": "ja"}).text
    assert "Paste an article" in admin_client.get("/", headers={"Accept-Language": "en"}).text
