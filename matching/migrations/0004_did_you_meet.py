from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matching", "0003_several_matches"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="erasedtotals",
            name="met",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="match",
            name="asked_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="side",
            name="met",
            field=models.CharField(
                blank=True,
                choices=[("yes", "Yes, we met"), ("no", "No, or not yet"), ("unsaid", "I’d rather not say")],
                db_default="",
                max_length=6,
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("swapped_at__isnull", False)), fields=["swapped_at"], name="match_swapped"
            ),
        ),
    ]
