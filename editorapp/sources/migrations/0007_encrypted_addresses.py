from django.apps.registry import Apps
from django.db import migrations, models

from editorapp.core.encryption import decrypt, encrypt
from editorapp.core.outbound.addresses import without_secrets


def encrypt_addresses(apps: Apps, schema_editor: object) -> None:
    for source in apps.get_model("sources", "Source").objects.exclude(shown_url=""):
        url = source.shown_url
        if without_secrets(url) != url:
            source.shown_url, source.encrypted_url = without_secrets(url), encrypt(url)
            source.save()


def decrypt_addresses(apps: Apps, schema_editor: object) -> None:
    for source in apps.get_model("sources", "Source").objects.exclude(encrypted_url=""):
        source.shown_url = decrypt(source.encrypted_url)
        source.save()


class Migration(migrations.Migration):
    dependencies = [("sources", "0006_fill_origins")]

    operations = [
        migrations.RenameField("source", "url", "shown_url"),
        migrations.AddField("source", "encrypted_url", models.TextField(blank=True, default="")),
        migrations.RunPython(encrypt_addresses, decrypt_addresses),
    ]
