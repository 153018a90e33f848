from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("articles", "0003_fill_search_text")]
    operations = [
        migrations.AddField(
            model_name="revision",
            name="language",
            field=models.CharField(default="ja", max_length=8),
        )
    ]
