from django.apps.registry import Apps
from django.db import migrations


def fill(apps: Apps, schema_editor: object) -> None:
    uploads = apps.get_model("sources", "Upload").objects
    uploads.filter(state__in=("importing", "done")).update(is_confirmed=True)
    uploads.filter(state__in=("reading", "importing")).update(state="waiting", worker="")
    sources = apps.get_model("sources", "Source").objects
    idle = sources.filter(is_wanted=False, worker="")
    idle.filter(error="").update(state="done")
    idle.exclude(error="").update(state="failed")
    sources.update(worker="")


class Migration(migrations.Migration):
    dependencies = [("sources", "0002_leased_jobs")]

    operations = [migrations.RunPython(fill)]
