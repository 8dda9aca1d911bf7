from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_quiet(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Whoever turned off even the news of a match does not start getting announcements or the nudge."""
    mute = apps.get_model("notifications", "Mute")
    mutes = mute.objects.using(schema_editor.connection.alias)
    mutes.bulk_create(
        (
            mute(member_id=old.member_id, kind=kind, channel=old.channel)
            for old in mutes.filter(kind="match")
            for kind in ["announce", "nudge"]
        ),
        ignore_conflicts=True,
    )


class Migration(migrations.Migration):
    dependencies = [("notifications", "0007_launch")]

    operations = [migrations.RunPython(keep_quiet, migrations.RunPython.noop)]
