from django.db import migrations, models


class Migration(migrations.Migration):
    """Takes over a table that the operations app has made."""

    dependencies = [("operations", "0002_move_to_accounts")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="LoginAttempt",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("key", models.CharField(db_column="tally", db_index=True, max_length=64)),
                        ("made_at", models.DateTimeField(db_index=True)),
                    ],
                    options={"db_table": "operations_guess"},
                )
            ]
        )
    ]
