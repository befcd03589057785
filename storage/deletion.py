"""Deleting in short transactions, so that no move waits long for the database."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from math import ceil
from typing import Any

from django.db import models
from django.db.models import QuerySet

from storage import jobs
from storage.transactions import locked, write

HEAVIEST_BATCH = 2500
# Of a row that others refer to, which Django loads and sends signals for. Any other weighs 1.
PARENT_WEIGHT = 50
LONGEST_BATCH_S = 0.08  # On a slow or busy machine, batches shrink to take about this long.
BATCHES_PER_RUN = 20
PAUSE_S = 0.02  # Longer than the committer's frame.


def is_small(rows: QuerySet[Any]) -> bool:
    """Whether they and all that goes with them fit in one batch."""
    return _weight(rows) <= HEAVIEST_BATCH


def in_batches(rows: QuerySet[Any], if_large: Callable[[Any], None] | None = None) -> Iterator[int]:
    """Deletes a batch each time it is advanced, the newest first. Use it outside a transaction.

    A row goes whole, with all that belongs to it, or else is given to `if_large`.
    """
    keys, size = list(rows.order_by("-pk").values_list("pk", flat=True)), 8
    while keys:
        is_large = not is_small(QuerySet[Any](rows.model).filter(pk__in=keys[:size]))
        if is_large and size > 1:
            size //= 2
            continue
        batch = rows.filter(pk__in=keys[:size])  # Asks again whether each should go.
        with write():
            began = time.monotonic()
            if is_large and if_large:
                for row in batch:
                    if_large(row)
            else:
                held = locked(batch, to_delete=True).values_list("pk", flat=True)
                batch.filter(pk__in=list(held)).delete()
        held_s = time.monotonic() - began
        del keys[:size]
        yield size  # Before the pause, since the caller may take the lock too, for a checkpoint.
        # A writer in another process polls for SQLite's lock, less often the longer it has waited.
        time.sleep(PAUSE_S + time.monotonic() - began)
        size = ceil(size * LONGEST_BATCH_S / max(held_s, LONGEST_BATCH_S / 2))
        size = min(size, HEAVIEST_BATCH)


class Deletion(jobs.Task):
    """Finishes deleting a row that is too large for one batch, and is already out of sight."""

    queue = jobs.Queue.CHORES

    def find(self, argument: str) -> QuerySet[Any]:
        """By a random key and not an id, which could be another row's after a restore."""
        raise NotImplementedError

    def work(self, argument: str) -> bool:
        """Does a little, so that other jobs get their turn. Returns whether any may be left."""
        row = self.find(argument)
        batches = (size for rows in (*_children(row), row) for size in in_batches(rows))
        return len(list(islice(batches, BATCHES_PER_RUN))) == BATCHES_PER_RUN

    def store(self, argument: str, result: bool) -> None:
        if result:
            jobs.enqueue(type(self), argument, turn=0)


def _children(rows: QuerySet[Any]) -> list[QuerySet[Any]]:
    """What deleting them would cascade to directly."""
    return [
        QuerySet[Any](relation.related_model).filter(**{f"{relation.field.name}__in": rows})
        for relation in rows.model._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.CASCADE
    ]


def _weight(rows: QuerySet[Any]) -> int:
    """Stops counting once it is more than a batch."""
    if not (count := rows[: HEAVIEST_BATCH + 1].count()):
        return 0
    children = _children(rows)
    weight = count * (PARENT_WEIGHT if children else 1)
    for each in children:
        if weight <= HEAVIEST_BATCH:
            weight += _weight(each)
    return weight
