"""Keeps the leagues' tables. Ties share a place, so that a rank is a sum of stored counts."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from leaderboard.leagues import weeks
from leaderboard.leagues.models import UNCHECKED, LeagueTie
from leaderboard.leagues.weeks import Career, Progress
from storage import sql


class Place(NamedTuple):
    week: date
    league: int
    beaten: int
    points: int


def place_of(week: Progress) -> Place:
    return Place(week.monday, week.league, len(week.beaten), week.points)


def refresh(*player_ids: int) -> None:
    """After a change in players' results or listing. Needs their locks.

    Call it after `tallies.refresh`, so that bands are always locked before ties.
    """
    careers, first_open = weeks.careers_of(player_ids), weeks.first_open()
    rungs = []
    for pk, career in careers.items():
        needs_job = any(each.untimed_deal or each.day < first_open for each in career.played)
        if needs_job if career.has_rung else any(each.points for each in career.played):
            checked = UNCHECKED if needs_job else first_open
            rungs.append((pk, career.rung.league, career.rung.since, checked))
    if rungs:
        if_stored = "ON CONFLICT (player_id) DO UPDATE SET checked = excluded.checked"
        columns = ("player_id", "league", "since", "checked")
        sql.insert_rows("leaderboard_rung", columns, rungs, if_stored)
    store_rows(careers.values())


def store_rows(careers: Collection[Career]) -> bool:
    """Needs the players' locks. Returns whether anything changed."""
    if not careers:
        return False
    wanted = {
        (career.rung.pk, place_of(week))
        for career in careers
        for week in career.weeks()
        if week.is_on_table
    }
    statement = f"""
        SELECT id, player_id, {", ".join(Place._fields)} FROM leaderboard_leaguerow
        WHERE player_id IN ({sql.ids(career.rung.pk for career in careers)})
    """
    gone, ties = [], Counter[Place]()
    for pk, player_id, *columns in sql.fetch(statement):
        if (row := (player_id, Place(*columns))) in wanted:
            wanted.remove(row)
        else:
            gone.append(pk)
            ties[row[1]] -= 1
    if gone:
        sql.change(f"DELETE FROM leaderboard_leaguerow WHERE id IN ({sql.ids(gone)})")
    if wanted:
        rows = [(player_id, *place) for player_id, place in wanted]
        sql.insert_rows("leaderboard_leaguerow", ("player_id", *Place._fields), rows)
        ties.update(place for _, place in wanted)
    if ties:
        _add_to_ties(ties)
    return bool(ties)


def _add_to_ties(changes: Counter[Place]) -> None:
    # In one order everywhere, so that two wins can't deadlock.
    sql.insert_rows(
        "leaderboard_leaguetie",
        (*Place._fields, "players"),
        [(*place, changes[place]) for place in sorted(changes)],
        "ON CONFLICT (week, league, beaten, points) "
        "DO UPDATE SET players = leaderboard_leaguetie.players + excluded.players",
    )
    for week in {place.week for place, change in changes.items() if change < 0}:
        sql.change("DELETE FROM leaderboard_leaguetie WHERE week = %s AND players = 0", week)


class Ranks:
    """Of one league's table in one week."""

    def __init__(self, week: date, league: int) -> None:
        ties = LeagueTie.objects.filter(week=week, league=league)
        self._ties = list(ties.values_list("beaten", "points", "players"))
        self.total: int = sum(players for *_, players in self._ties)
        self._known: dict[tuple[int, int], int] = {}

    def of(self, beaten: int, points: int) -> int:
        if (own := (beaten, points)) not in self._known:
            self._known[own] = 1 + sum(tie[-1] for tie in self._ties if tie[:2] > own)
        return self._known[own]
