from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matching", "0004_did_you_meet")]

    operations = [
        migrations.AlterField("side", "veil", models.BinaryField(db_column="veil", default=b"")),
        migrations.RenameField("side", "veil", "stand_in"),
        migrations.AddField("side", "family", models.PositiveSmallIntegerField(null=True)),
    ]
