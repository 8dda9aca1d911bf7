from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("contours", "0004_size_of_waiting_photos"), ("members", "0009_consent_moves_and_visits")]

    operations = [
        migrations.RunSQL(
            "INSERT INTO members_consent (member_id, version, wording, given_at) "
            "SELECT member_id, version, 0, given_at FROM contours_consent ORDER BY id"
        ),
        migrations.DeleteModel(name="Consent"),
    ]
