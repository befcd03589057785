from typing import Any

import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
from django.db import migrations, models

# A packed log has no rows for a late writer's key to conflict with, so a trigger refuses instead.
# SQLite drops it with its table: a migration that rebuilds either table must create it again.
CREATE_TRIGGER = {
    "sqlite": [
        """
        CREATE TRIGGER game_log_is_closed BEFORE INSERT ON game_logrow
        WHEN EXISTS (SELECT 1 FROM game_packedlog WHERE game_id = NEW.game_id)
        BEGIN SELECT RAISE(ABORT, 'The log is packed.'); END
        """
    ],
    # AFTER, so that it also sees a packing whose commit the INSERT had to wait for.
    "postgresql": [
        """
        CREATE FUNCTION game_log_is_closed() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            PERFORM FROM game_packedlog WHERE game_id = ANY (ARRAY(SELECT game_id FROM added));
            IF FOUND THEN
                RAISE unique_violation USING MESSAGE = 'The log is packed.';
            END IF;
            RETURN NULL;
        END $$
        """,
        """
        CREATE TRIGGER game_log_is_closed AFTER INSERT ON game_logrow
        REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION game_log_is_closed()
        """,
    ],
}
DROP_TRIGGER = {
    "sqlite": "DROP TRIGGER game_log_is_closed",
    "postgresql": "DROP FUNCTION game_log_is_closed CASCADE",
}


def create_trigger(apps: Any, schema_editor: Any) -> None:
    for statement in CREATE_TRIGGER[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop_trigger(apps: Any, schema_editor: Any) -> None:
    if apps.get_model("game", "PackedLog").objects.using(schema_editor.connection.alias).exists():
        raise RuntimeError("Going back would lose the packed logs. Restore a backup instead.")
    schema_editor.execute(DROP_TRIGGER[schema_editor.connection.vendor])


class Migration(migrations.Migration):
    dependencies = [("game", "0007_fresh_games_and_deal_times")]

    operations = [
        migrations.AddField(
            model_name="game",
            name="pack_after",
            field=models.DateTimeField(
                db_default=django.db.models.functions.datetime.Now(),
                default=django.utils.timezone.now,
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("ended_at__isnull", False), ("pack_after__isnull", False)),
                fields=["pack_after"],
                name="games_to_pack",
            ),
        ),
        migrations.CreateModel(
            name="PackedLog",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="packed_log",
                        serialize=False,
                        to="game.game",
                    ),
                ),
                ("active_at_ms", models.BigIntegerField(null=True)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.RunPython(create_trigger, drop_trigger),
    ]
