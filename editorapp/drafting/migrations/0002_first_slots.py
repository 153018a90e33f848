from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def add_slots(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    slots = apps.get_model("drafting", "Slot").objects.using(editor.connection.alias)
    slots.create(name="17", limit=17, form="headline")
    slots.create(name="54", limit=54, form="sentences")


class Migration(migrations.Migration):
    dependencies = [("drafting", "0001_initial")]
    operations = [migrations.RunPython(add_slots)]
