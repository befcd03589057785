"""Packs a finished game's log into one value, which takes far less room than its rows.

The value is one byte, the format's version, and then a zlib stream of UTF-8 JSON: a list of the six
`COLUMNS`, each with a value for every row. `index`, `at_ms` and `counter` hold the difference from
the row before, or from 0. The game's id is left out, since restoring a backup changes it.

    [[0,1],["draw","p0"],[1000,1500],["k3x9a0qz","k3x9a0qz"],[1,1],[0,40]]
"""

import json
import time
import zlib
from collections.abc import Sequence
from datetime import timedelta
from itertools import accumulate, pairwise

from django.db.models import QuerySet
from django.utils import timezone

from game.engine.moves import Command
from game.models import Game, LogRow, PackedLog
from storage import jobs, sql
from storage.transactions import locked, write

COLUMNS = ("index", "action", "at_ms", "page", "counter", "credit_ms")
Entry = tuple[int, str, int, str, int, int]
VERSION = 1
DELAY = timedelta(minutes=1)  # From the game's end.
GAMES_AT_ONCE, ROWS_AT_ONCE = 10, 1000  # A transaction packs games until it has either.
TRANSACTIONS_PER_RUN = 10
PAUSE_S = 0.1  # So that moves get in between, and a backlog takes little of the CPU.
_READ = """
    SELECT "index", action, at_ms, page, counter, credit_ms FROM game_logrow
    WHERE game_id = %s ORDER BY "index"
"""


def pack(entries: Sequence[Entry]) -> bytes:
    by_column = list(zip(*entries, strict=True)) or [()] * 6
    places, actions, times, pages, counters, credits = by_column
    columns = [_deltas(places), actions, _deltas(times), pages, _deltas(counters), credits]
    text = json.dumps(columns, ensure_ascii=False, separators=(",", ":"))
    return bytes([VERSION]) + zlib.compress(text.encode(errors="surrogatepass"))


def unpack(packed: bytes) -> list[Entry]:
    if packed[0] != VERSION:
        raise ValueError(f"A log is packed in format {packed[0]}, which this version can't read.")
    text = zlib.decompress(packed[1:]).decode(errors="surrogatepass")
    places, actions, times, pages, counters, credits = json.loads(text)
    columns = accumulate(places), actions, accumulate(times), pages, accumulate(counters), credits
    return list(zip(*columns, strict=True))


def _deltas(numbers: Sequence[int]) -> list[int]:
    return [number - before for before, number in pairwise([0, *numbers])]


class PackLogs(jobs.Task):
    """There is only ever one such job, and it is short, so a backlog never fills the queue."""

    name = "pack-logs"
    can_wait = True
    check_every_s = 10  # A run costs far more than packing a game does, so games wait for company.

    def due(self) -> list[str]:
        return [""] if due_for_packing()[:1] else []

    def work(self, argument: str) -> bool:
        """Has its own transactions, since the one around `store` would hold them all at once."""
        for _ in range(TRANSACTIONS_PER_RUN):
            if not pack_some():
                return False
            time.sleep(PAUSE_S)
        return True

    def store(self, argument: str, result: bool) -> None:
        if result:
            jobs.enqueue(PackLogs, argument)


def due_for_packing() -> QuerySet[Game, int]:
    """The ids of the games to pack, from an index of the finished games not yet packed."""
    now = timezone.now()
    due = Game.objects.filter(pack_after__lte=now, ended_at__lte=now - DELAY)
    return due.order_by("pack_after").values_list("pk", flat=True)


def pack_some() -> int:
    """Packs a few of the games that are due, in one short transaction. Returns how many."""
    logs: dict[int, list[Entry]] = {}
    for game_id in list(due_for_packing()[:GAMES_AT_ONCE]):
        logs[game_id] = sql.fetch(_READ, game_id)
        if sum(map(len, logs.values())) >= ROWS_AT_ONCE:
            break
    # Compressed before any lock is taken, which is safe since a finished log doesn't change.
    packed = [_packed(game_id, entries) for game_id, entries in logs.items() if entries]
    return _replace_rows(list(logs), packed) if logs else 0


def _packed(game_id: int, entries: list[Entry]) -> PackedLog:
    times = (at_ms for _, action, at_ms, *_ in entries if action != Command.TIME_UP)
    return PackedLog(game_id=game_id, active_at_ms=max(times, default=None), data=pack(entries))


@write()
def _replace_rows(game_ids: list[int], packed: list[PackedLog]) -> int:
    # One that is changing hands or being deleted is left for later, so this can't deadlock.
    held = list(locked(due_for_packing().filter(pk__in=game_ids), skip_busy=True))
    stored = PackedLog.objects.bulk_create([each for each in packed if each.pk in held])
    LogRow.objects.filter(game__in=[each.pk for each in stored]).delete()
    return Game.objects.filter(pk__in=held).update(pack_after=None)
