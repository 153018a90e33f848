from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("articles", "0011_search_backlog"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasedText",
            fields=[
                ("checksum", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("fingerprint", models.CharField(max_length=12)),
            ],
        ),
        migrations.AddField(
            model_name="article",
            name="erased_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
    ]
