from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                ("device", models.CharField(max_length=100)),
                ("queues", models.CharField(default="draft help", max_length=200)),
                ("seen_at", models.DateTimeField()),
                ("details", models.JSONField(default=dict)),
            ],
        ),
    ]
