"""Plain SQL, for the few queries that run at every start, connect and win. The rest use the ORM.

Building a query with the ORM costs eight times what running one of these does, and a win holds
SQLite's one write lock all the while.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Field, Model

M = TypeVar("M", bound=Model)


def execute(statement: str, *params: Any) -> int:
    """Returns the number of rows written."""
    with connection.cursor() as cursor:
        cursor.execute(statement, params)
        return int(cursor.rowcount)


def fetch(columns: Sequence[str], rest: str, *params: Any) -> list[Sequence[Any]]:
    """`SELECT columns rest`, for numbers and text."""
    head, tail = _around(tuple(columns))
    with connection.cursor() as cursor:
        cursor.execute(head + rest + tail, params)
        return list(json.loads(cursor.fetchone()[0]) if tail else cursor.fetchall())


def values(model: type[Model], names: tuple[str, ...], where: str, *params: Any) -> list[list[Any]]:
    """As `values_list` would give them."""
    columns, conversions = _reading(model, names)
    rows = list(map(list, fetch(columns, f"FROM {model._meta.db_table} WHERE {where}", *params)))
    for index, convert, column in conversions:
        for row in rows:
            row[index] = convert(row[index], column, connection)
    return rows


def load(model: type[M], where: str, *params: Any, lock: bool = False) -> M | None:
    """For a condition that one row at most can meet."""
    if lock and connection.features.has_select_for_update:
        where += " FOR NO KEY UPDATE"
    names = tuple(field.attname for field in model._meta.concrete_fields)
    rows = values(model, names, where, *params)
    return model.from_db(connection.alias, names, rows[0]) if rows else None


def update(instance: Model, **changes: Any) -> None:
    """Sets and stores some fields."""
    fields = [_field(type(instance), name) for name in changes]
    for name, value in changes.items():
        setattr(instance, name, value)
    settings = ", ".join(f'"{field.column}" = %s' for field in fields)
    stored = (field.get_db_prep_save(changes[field.name], connection) for field in fields)
    execute(f"UPDATE {instance._meta.db_table} SET {settings} WHERE id = %s", *stored, instance.pk)


def blanks(count: int) -> str:
    return ", ".join(["%s"] * count)


@cache
def _around(columns: tuple[str, ...]) -> tuple[str, str]:
    select = f"SELECT {', '.join(f'{column} AS c{n}' for n, column in enumerate(columns))} "
    if connection.vendor != "sqlite":
        return select, ""
    # All as one row. Python's SQLite lets go of the interpreter for each, and a busy server then
    # switches threads twice.
    row = ", ".join(f"c{n}" for n in range(len(columns)))
    return f"SELECT json_group_array(json_array({row})) FROM ({select}", ")"


@cache
def _reading(
    model: type[Model], names: tuple[str, ...]
) -> tuple[list[str], list[tuple[int, Callable[..., Any], Any]]]:
    """The columns, and Django's own conversions of them."""
    columns = [_field(model, name).get_col(model._meta.db_table) for name in names]
    conversions = [
        (index, convert, column)
        for index, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
    return [f'"{column.target.column}"' for column in columns], conversions


def _field(model: type[Model], name: str) -> "Field[Any, Any]":
    field = model._meta.get_field(name)
    assert isinstance(field, Field)
    return field
