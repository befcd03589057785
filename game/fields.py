"""Stores a set of rules by its name."""

from typing import Any

from django.db import models

from game.engine.rules import DANISH, RULES, Rules


class RulesField(models.Field):
    """Holds a `Rules`, and the Danish ones unless it is told otherwise."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=16, db_default=DANISH.name, **options)

    def deconstruct(self) -> Any:
        name, path, args, options = super().deconstruct()
        del options["max_length"], options["db_default"]
        return name, path, args, options

    def get_internal_type(self) -> str:
        return "CharField"

    def get_default(self) -> Rules:
        return DANISH

    def from_db_value(self, value: str | None, *_source: object) -> Rules | None:
        return self.to_python(value)

    def to_python(self, value: Rules | str | None) -> Rules | None:
        return RULES[value] if isinstance(value, str) else value

    def get_prep_value(self, value: Rules | str | None) -> str | None:
        return None if value is None else str(value)
