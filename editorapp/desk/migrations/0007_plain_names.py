import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """Renames two models. Their tables keep their names."""

    dependencies = [("desk", "0006_verifier")]

    operations = [
        migrations.AlterModelTable("entry", "desk_entry"),
        migrations.RenameModel("Entry", "QueueEntry"),
        migrations.AlterField(
            "queueentry",
            "revision",
            models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                primary_key=True,
                related_name="entry",
                serialize=False,
                to="articles.revision",
            ),
        ),
        migrations.AlterModelTable("sighting", "desk_sighting"),
        migrations.RenameModel("Sighting", "ArticleView"),
    ]
