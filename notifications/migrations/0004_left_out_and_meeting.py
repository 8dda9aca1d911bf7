from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_quiet(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Whoever turned off a kind does not start getting its new relative."""
    mute = apps.get_model("notifications", "Mute")
    mutes = mute.objects.using(schema_editor.connection.alias)
    relatives = {"match": "left_out", "swap": "meeting"}
    mutes.bulk_create(
        mute(member_id=old.member_id, kind=relatives[old.kind], channel=old.channel)
        for old in mutes.filter(kind__in=relatives)
    )


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0003_printed"),
    ]

    operations = [
        migrations.AlterField(
            model_name="mute",
            name="kind",
            field=models.CharField(
                choices=[
                    ("account", "Account mail"),
                    ("match", "A new match"),
                    ("left_out", "A round without a match"),
                    ("reminder", "An unopened match"),
                    ("mutual", "A mutual yes"),
                    ("ended", "A match that has run out"),
                    ("messages", "Unread messages"),
                    ("swap", "Swapping contact details"),
                    ("meeting", "The question whether you met"),
                    ("paused", "Being paused"),
                    ("moderation", "A moderator’s decision"),
                    ("report", "A report to moderate"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("account", "Account mail"),
                    ("match", "A new match"),
                    ("left_out", "A round without a match"),
                    ("reminder", "An unopened match"),
                    ("mutual", "A mutual yes"),
                    ("ended", "A match that has run out"),
                    ("messages", "Unread messages"),
                    ("swap", "Swapping contact details"),
                    ("meeting", "The question whether you met"),
                    ("paused", "Being paused"),
                    ("moderation", "A moderator’s decision"),
                    ("report", "A report to moderate"),
                ],
                max_length=10,
                verbose_name="kind",
            ),
        ),
        migrations.RunPython(keep_quiet, migrations.RunPython.noop),
    ]
