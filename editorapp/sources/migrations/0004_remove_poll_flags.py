from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("sources", "0003_fill_job_states")]

    operations = [
        migrations.RemoveField("source", "due_at"),
        migrations.RemoveField("source", "is_wanted"),
    ]
