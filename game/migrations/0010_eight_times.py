from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# Each of the other six as a share of silver's time or of gold's, as on a usual deal.
SLOWER = {"sobek_ms": 1.27, "nut_ms": 1.68, "bes_ms": 2.29}
THOT = 0.83
BETWEEN = {"anubis_ms": 0.36, "hathor_ms": 0.68}  # Of the way from silver to gold, in logarithms.
ADDED = [*SLOWER, *BETWEEN, "thot_ms"]


def others_around(silver_ms: int, gold_ms: int) -> dict[str, int]:
    exact = {name: silver_ms * share for name, share in SLOWER.items()}
    exact |= {name: silver_ms * (gold_ms / silver_ms) ** way for name, way in BETWEEN.items()}
    exact["thot_ms"] = gold_ms * THOT
    whole = {name: int(round(ms, -3)) for name, ms in exact.items()}
    if len({silver_ms, gold_ms, *whole.values()}) == len(whole) + 2:
        return whole
    return {name: round(ms) for name, ms in exact.items()}  # No room for whole seconds.


def add_times(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Silver and gold stay, since medals follow from them."""
    stored = apps.get_model("game", "DealTimes").objects.using(schema_editor.connection.alias)
    for deal, silver_ms, gold_ms in list(stored.values_list("deal", "silver_ms", "gold_ms")):
        stored.filter(deal=deal).update(**others_around(silver_ms, gold_ms))


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0009_assessment_versions"),
    ]

    operations = [
        *(
            migrations.AddField(
                "dealtimes", name, models.IntegerField(default=0), preserve_default=False
            )
            for name in ADDED
        ),
        migrations.RunPython(add_times, migrations.RunPython.noop),
    ]
