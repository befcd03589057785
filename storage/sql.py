"""Runs the few queries that are written out because the ORM showed in a profile."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

M = TypeVar("M", bound=models.Model)


def first(manager: models.Manager[M], condition: str, *params: Any) -> M | None:
    statement = f"SELECT * FROM {manager.model._meta.db_table} WHERE {condition}"
    return next(iter(manager.raw(statement, params)), None)


def fetch(statement: str, *params: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, params)
        return list(cursor.fetchall())


def exists(model: type[models.Model], condition: str, *params: Any) -> bool:
    return bool(fetch(f"SELECT 1 FROM {model._meta.db_table} WHERE {condition} LIMIT 1", *params))


def change(statement: str, *params: Any) -> int:
    """Returns how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, params)
        return int(cursor.rowcount)


def moment(value: datetime) -> datetime | str | None:
    """As a parameter, in the form in which the ORM stores it."""
    return connection.ops.adapt_datetimefield_value(value)


def update(table: str, row_id: int, **values: Any) -> None:
    columns = ", ".join(f'"{column}" = %s' for column in values)
    params = [moment(each) if isinstance(each, datetime) else each for each in values.values()]
    change(f"UPDATE {table} SET {columns} WHERE id = %s", *params, row_id)


def ids(numbers: Iterable[int]) -> str:
    """For `IN (…)`. There must be at least one."""
    return ", ".join(f"{number:d}" for number in numbers)


def create(objects: Sequence[models.Model]) -> None:
    """`bulk_create` for a few objects of one model, none of whose values is an expression."""
    if not objects:
        return
    meta, database = objects[0]._meta, connections[DEFAULT_DB_ALIAS]
    fields = [each for each in meta.fields if not each.primary_key]
    names = ", ".join(f'"{each.column}"' for each in fields)
    rows = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(objects))
    values = (f.get_db_prep_save(getattr(o, f.attname), database) for o in objects for f in fields)
    made = fetch(f"INSERT INTO {meta.db_table} ({names}) VALUES {rows} RETURNING id", *values)
    for each, (pk,) in zip(objects, sorted(made), strict=True):  # Ids are given out in order.
        state = each._state  # noqa: SLF001  Django documents it.
        each.pk, state.adding, state.db = pk, False, DEFAULT_DB_ALIAS


def insert_rows(table: str, columns: Sequence[str], rows: Sequence[Any], ending: str = "") -> int:
    """Of numbers, text and dates, in one statement. Returns how many were stored."""
    names = ", ".join(f'"{column}"' for column in columns)
    if connection.vendor == "sqlite":
        source = "VALUES " + ", ".join([f"({', '.join(['%s'] * len(columns))})"] * len(rows))
        params = list(chain.from_iterable(rows))
    else:
        # As one parameter. psycopg parses a statement with many anew each time, in Python.
        source = f"SELECT {names} FROM json_populate_recordset(NULL::{table}, %s)"
        params = [json.dumps([dict(zip(columns, row, strict=True)) for row in rows], default=str)]
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} ({names}) {source} {ending}", params)
        return int(cursor.rowcount)
