from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("username", models.CharField(blank=True, max_length=150)),
                (
                    "agent",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("command", "Command line"),
                            ("retention", "Retention period"),
                            ("schedule", "Automatic promotion"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("erased", "Erased an article"),
                            ("withdrew", "Withdrew a summary"),
                            ("promoted", "Promoted a model"),
                            ("switched", "Put a model in use"),
                            ("roles", "Changed roles"),
                            ("retention", "Changed the retention period"),
                        ],
                        max_length=16,
                    ),
                ),
                ("subject", models.TextField(blank=True)),
                ("detail", models.TextField(blank=True)),
            ],
        ),
    ]
