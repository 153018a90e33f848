from django.db import migrations


class Migration(migrations.Migration):
    """The table stays. The accounts app takes it over as LoginAttempt."""

    dependencies = [("operations", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Guess")])
    ]
