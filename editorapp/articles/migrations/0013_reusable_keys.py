from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("articles", "0012_erasure"),
    ]

    operations = [
        migrations.AddField(
            model_name="article",
            name="is_key_reusable",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="erasedtext",
            name="key",
            field=models.CharField(blank=True, default="", max_length=200),
        ),
    ]
