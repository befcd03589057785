from typing import Any

from django.db import migrations, models

from game.fields import RulesField

TIMES = ["bes", "nut", "sobek", "silver", "anubis", "hathor", "gold", "thot"]


def add_rules(model: str) -> migrations.SeparateDatabaseAndState:
    """At once on both databases. For `AddField`, SQLite would copy the table and its indexes."""
    alter = f"ALTER TABLE game_{model}"
    add = f"{alter} ADD COLUMN \"rules\" varchar(16) DEFAULT 'danish' NOT NULL"
    return migrations.SeparateDatabaseAndState(
        [migrations.RunSQL(add, f'{alter} DROP COLUMN "rules"')],
        [migrations.AddField(model, "rules", RulesField())],
    )


def key_by_rules(model: str, kept: dict[str, Any], **added: Any) -> list[Any]:
    """Through a new table, since Django can't migrate to a composite key."""
    key: dict[str, Any] = {
        "pk": models.CompositePrimaryKey("deal", "rules", primary_key=True, serialize=False),
        "deal": models.CharField(max_length=155),
        "rules": RulesField(),
    }
    old, new = f"game_{model.lower()}", f"game_ruled{model.lower()}"
    columns = ", ".join(["deal", *kept])
    return [
        migrations.CreateModel(f"Ruled{model}", list((key | kept | added).items())),
        migrations.RunSQL(
            f"INSERT INTO {new} ({columns}) SELECT {columns} FROM {old}",
            f"INSERT INTO {old} ({columns}) SELECT {columns} FROM {new} WHERE rules = 'danish'",
        ),
        migrations.DeleteModel(model),
        migrations.RenameModel(f"Ruled{model}", model),
    ]


def refuse_other_rules(apps: Any, schema_editor: Any) -> None:
    games = apps.get_model("game", "Game").objects.using(schema_editor.connection.alias)
    if games.exclude(rules="danish").exists():
        raise RuntimeError("Going back would spoil the classic games. Restore a backup instead.")


class Migration(migrations.Migration):
    dependencies = [("game", "0011_fresh_games")]

    operations = [
        add_rules("game"),
        add_rules("sighting"),
        migrations.RemoveConstraint("sighting", "one_sighting"),
        migrations.AddConstraint(
            "sighting",
            models.UniqueConstraint(name="one_sighting", fields=["player", "deal", "rules"]),
        ),
        *key_by_rules(
            "Solution",
            {"line": models.TextField(blank=True), "par": models.IntegerField(null=True)},
            is_too_hard=models.BooleanField(default=False, db_default=False),
        ),
        *key_by_rules("DealTimes", {f"{name}_ms": models.IntegerField() for name in TIMES}),
        migrations.RunPython(migrations.RunPython.noop, refuse_other_rules),
    ]
