from django.db import migrations, models

import common.text


class Migration(migrations.Migration):
    dependencies = [
        ("members", "0003_blocks_outlast_erasure"),
    ]

    operations = [
        migrations.AlterField(
            model_name="community",
            name="name",
            field=models.CharField(
                max_length=100, unique=True, validators=[common.text.validate_visible], verbose_name="name"
            ),
        ),
        migrations.AlterField(
            model_name="pool",
            name="name",
            field=models.CharField(
                max_length=100, unique=True, validators=[common.text.validate_visible], verbose_name="name"
            ),
        ),
    ]
