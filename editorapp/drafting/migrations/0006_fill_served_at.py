from typing import Any

from django.db import migrations
from django.db.models import F, Q


def fill(apps: Any, _: object) -> None:
    """Until now, only starters have been current."""
    versions = apps.get_model("drafting", "ModelVersion").objects
    versions.filter(Q(is_starter=True) | Q(is_current=True)).update(served_at=F("created_at"))


class Migration(migrations.Migration):
    dependencies = [("drafting", "0005_serving_and_pruning")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
