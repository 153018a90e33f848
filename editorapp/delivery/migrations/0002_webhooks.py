import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("delivery", "0001_initial"),
        ("desk", "0010_unrated_articles_and_ends"),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("shown_url", models.TextField()),
                ("encrypted_url", models.TextField(blank=True, default="")),
                ("allows_private", models.BooleanField(default=False)),
                ("name", models.CharField(max_length=50, unique=True)),
                ("encrypted_secret", models.TextField()),
                ("is_paused", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ("name",),
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("worker", models.CharField(blank=True, default="", max_length=200)),
                ("claimed_at", models.DateTimeField(blank=True, null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True, default="")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Sending"),
                            ("done", "Delivered"),
                            ("failed", "Failed"),
                            ("dropped", "Dropped: the text was taken down"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4)),
                (
                    "event",
                    models.CharField(
                        choices=[
                            ("summary.published", "Published"),
                            ("summary.corrected", "Corrected"),
                            ("summary.stale", "Stale"),
                            ("summary.withdrawn", "Withdrawn"),
                            ("summary.removed", "Erased"),
                            ("webhook.test", "Test"),
                        ],
                        max_length=32,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=16)),
                ("article_key", models.TextField(blank=True)),
                ("slot_name", models.TextField(blank=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("failing_since", models.DateTimeField(blank=True, null=True)),
                ("detail", models.TextField(blank=True)),
                (
                    "summary",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="desk.summary",
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="delivery.webhook",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["state", "webhook"], name="deliveries_by_state"),
                    models.Index(fields=["article_key", "webhook"], name="deliveries_by_article"),
                ],
            },
        ),
    ]
