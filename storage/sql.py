"""Plain SQL, for the few queries that run at every start, connect and win. The rest use the ORM.

Building a query with the ORM costs eight times what running one of these does, and a win holds
SQLite's one write lock all the while.
"""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from itertools import chain
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model

M = TypeVar("M", bound=Model)


def execute(statement: str, *params: Any) -> int:
    """Returns the number of rows written."""
    with _writing() as cursor:
        cursor.execute(statement, params)
        return int(cursor.rowcount)


def insert(instance: Model) -> bool:
    """Stores a new row without calling `save`. Returns False if a unique key was taken."""
    database = _database()
    statement, fields = _inserting(type(instance))
    stored = [
        field.get_db_prep_save(getattr(instance, field.attname), database) for field in fields
    ]
    with _writing() as cursor:
        cursor.execute(statement, stored)
        if not cursor.rowcount:
            return False
        instance.pk = cursor.fetchone()[0] if cursor.description else cursor.lastrowid
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS
    return True


def insert_rows(table: str, columns: Sequence[str], rows: Sequence[Any], ending: str = "") -> int:
    """Of numbers, text and dates, in one statement. Returns how many were stored."""
    names = ", ".join(f'"{column}"' for column in columns)
    into = f"INSERT INTO {table} ({names})"
    if _database().vendor == "sqlite":
        tuples = ", ".join([f"({blanks(len(columns))})"] * len(rows))
        return execute(f"{into} VALUES {tuples} {ending}", *chain.from_iterable(rows))
    # As one parameter. psycopg parses a statement with many anew each time, in Python.
    records = json.dumps([dict(zip(columns, row, strict=True)) for row in rows], default=str)
    source = f"SELECT {names} FROM json_populate_recordset(NULL::{table}, %s)"
    return execute(f"{into} {source} {ending}", records)


def fetch(columns: Sequence[str], rest: str, *params: Any) -> list[Sequence[Any]]:
    """`SELECT columns rest`, for numbers and text."""
    head, tail = _around(tuple(columns))
    with _database().cursor() as cursor:
        cursor.execute(head + rest + tail, params)
        return list(json.loads(cursor.fetchone()[0]) if tail else cursor.fetchall())


def pairs(first: str, second: str, rest: str, *params: Any) -> tuple[list[int], list[int]]:
    """Two columns of numbers as a list each, which for hundreds of rows is far cheaper to read."""
    database = _database()
    gather = "json_group_array" if database.vendor == "sqlite" else "json_agg"
    both = f"CAST({gather}(a) AS text), CAST({gather}(b) AS text)"
    with database.cursor() as cursor:
        cursor.execute(f"SELECT {both} FROM (SELECT {first} a, {second} b {rest}) found", params)
        firsts, seconds = cursor.fetchone()
    return json.loads(firsts or "[]"), json.loads(seconds or "[]")


def values(model: type[Model], names: tuple[str, ...], where: str, *params: Any) -> list[list[Any]]:
    """As `values_list` would give them."""
    columns, conversions = _reading(model, names)
    rows = list(map(list, fetch(columns, f"FROM {model._meta.db_table} WHERE {where}", *params)))
    database = _database()
    for index, convert, column in conversions:
        for row in rows:
            row[index] = convert(row[index], column, database)
    return rows


def load(model: type[M], where: str, *params: Any, lock: bool = False) -> M | None:
    """For a condition that one row at most can meet."""
    names = _all_names(model)
    rows = values(model, names, where + (locking() if lock else ""), *params)
    return model.from_db(DEFAULT_DB_ALIAS, names, rows[0]) if rows else None


def update(instance: Model, **changes: Any) -> None:
    """Sets and stores some fields."""
    fields = [_field(type(instance), name) for name in changes]
    for name, value in changes.items():
        setattr(instance, name, value)
    settings = ", ".join(f'"{field.column}" = %s' for field in fields)
    database = _database()
    stored = (field.get_db_prep_save(changes[field.name], database) for field in fields)
    execute(f"UPDATE {instance._meta.db_table} SET {settings} WHERE id = %s", *stored, instance.pk)


def blanks(count: int) -> str:
    return ", ".join(["%s"] * count)


def one_of(numbers: Collection[int]) -> tuple[str, str]:
    """What follows a column in a condition, and its one parameter, however many they are."""
    listed = ",".join(map(str, numbers))
    if _database().vendor == "sqlite":
        return "IN (SELECT value FROM json_each(%s))", f"[{listed}]"
    return "= ANY (%s::bigint[])", f"{{{listed}}}"


def locking() -> str:
    """What ends a query whose rows are to be locked. SQLite has one writer at a time anyway."""
    return "" if _database().vendor == "sqlite" else " FOR NO KEY UPDATE"


def _database() -> Any:
    """`connection` itself looks this up for every attribute, which adds up in a loop."""
    return connections[DEFAULT_DB_ALIAS]


@contextmanager
def _writing() -> Iterator[Any]:
    """On SQLite, a lone statement queues with this process's transactions."""
    database = _database()
    is_lone = database.vendor == "sqlite" and not database.in_atomic_block
    with database.take_turn() if is_lone else nullcontext(), database.cursor() as cursor:
        yield cursor


@cache
def _all_names(model: type[Model]) -> tuple[str, ...]:
    return tuple(field.attname for field in model._meta.concrete_fields)


@cache
def _inserting(model: type[Model]) -> tuple[str, list["Field[Any, Any]"]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({blanks(len(fields))})"
    returning = "" if connection.vendor == "sqlite" else " RETURNING id"
    return f"{statement} ON CONFLICT DO NOTHING{returning}", fields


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
