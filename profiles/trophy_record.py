"""The facts about a player that trophies need. Each fact is read once, and only if asked for."""

from collections import Counter
from datetime import UTC, date, datetime
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from game import free_play
from game.guide import Guide
from game.models import Assessment, Outcome
from journey.play import JourneyProgress
from journey.steps import CHAPTERS
from leaderboard.clubs.membership import winning_weeks, with_company
from leaderboard.clubs.models import Member, Placing
from leaderboard.dailies import days, streaks
from leaderboard.dailies.days import Period, Span
from leaderboard.models import RESULTS, Standing
from players.models import Player
from races.models import MODE as RACE_MODE
from races.models import ComputerRacer, Racer
from races.names import Names
from races.tournaments import table
from races.tournaments.models import Entrant
from storage import sql

PODIUM = 3
SHORTEST_MONTH = 28
MOST_DEALS = 100  # No trophy asks for more.
_WON = f"outcome = '{Outcome.WON}'"
_LOST = f"outcome IN ('{Outcome.GIVEN_UP}', '{Outcome.TIME_UP}')"


class Counts(NamedTuple):
    """Totals of games. A zero also spares the queries about what the player has never done."""

    relaxed_wins: int  # In free play, since every step of the journey is relaxed.
    losses: int
    races: int


class Feats(NamedTuple):
    """Counts of wins on deals that were not typed in, published or played before."""

    at_par: int
    without_a_mistake: int
    silver: int  # Or better.
    gold: int


class Record:
    """With `since`, it has only the dailies and clubs' weeks from that day on.

    That earns no trophy which the whole record wouldn't, and costs the same after years of play.
    """

    def __init__(self, player: Player, since: date | None = None) -> None:
        self._player, self._since = player, since

    def _of_games(self, columns: str, rest: str = "", *params: object) -> list[tuple[Any, ...]]:
        """Written out, since compiling these queries was most of a check."""
        join, own = "LEFT JOIN", f"game.player_id = {self._player.pk:d} AND mode != '{Guide.name}'"
        if self._since:
            join, own = "JOIN", f"attempt.player_id = {self._player.pk:d} AND daily_id >= %s"
            params = (self._since, *params)
        statement = f"""
            SELECT {columns} FROM game_game game
            {join} leaderboard_attempt attempt ON attempt.game_id = game.id
            LEFT JOIN game_assessment assessment ON assessment.game_id = game.id
            LEFT JOIN game_solution solution
                ON solution.deal = game.deal AND solution.rules = game.rules
            LEFT JOIN game_dealtimes times ON times.deal = game.deal AND times.rules = game.rules
            WHERE {own} {rest}
        """
        return sql.fetch(statement, *params)

    @cached_property
    def deals_won(self) -> int:
        """Up to `MOST_DEALS`, where it stops reading."""
        statement = f"""
            SELECT COUNT(*) FROM (
                SELECT DISTINCT deal FROM game_game
                WHERE player_id = %s AND {_WON} AND mode != %s LIMIT {MOST_DEALS}
            ) won
        """
        return int(sql.fetch(statement, self._player.pk, Guide.name)[0][0])

    @cached_property
    def counts(self) -> Counts:
        is_free = f"mode IN ('{free_play.MODE}', '{free_play.CONTINUED_MODE}')"
        kinds = (f"{_WON} AND is_relaxed AND {is_free}", _LOST, f"mode = '{RACE_MODE}'")
        return Counts(*self._of_games(_counts(*kinds))[0])

    @cached_property
    def feats(self) -> Feats:
        length = "json_array_length" if connection.vendor == "sqlite" else "jsonb_array_length"
        is_flawless = (
            f"skill = {Assessment.FULL_SKILL} AND {length}(marks) >= {Assessment.LEAST_CHOICES}"
        )
        medals = ("attempt.ms < silver_ms", "attempt.ms < gold_ms")
        columns = _counts("game.moves = par", f"was_flawless OR {is_flawless}", *medals)
        is_new = f"AND {_WON} AND (is_fresh OR standing IN (%s, %s))"
        return Feats(*self._of_games(columns, is_new, *RESULTS)[0])

    def has_won_after_losing(self) -> bool:
        by_deal = f"""
            AND COALESCE(standing, '') != %s GROUP BY game.deal, game.rules
            HAVING MAX(ended_at) FILTER (WHERE {_WON}) >= MIN(ended_at) FILTER (WHERE {_LOST})
        """
        return bool(self.counts.losses and self._of_games("1", by_deal, Standing.SECOND))

    @cached_property
    def _daily_wins(self) -> list[tuple[date, datetime, bool]]:
        """Each one's day and moment, and whether it is a result with no hint and no undo."""
        statement = """
            SELECT daily_id, finished_at, standing IN (%s, %s) AND hints = 0 AND undos = 0
            FROM leaderboard_attempt
            WHERE player_id = %s AND daily_id >= %s AND finished_at IS NOT NULL
        """
        return sql.fetch(statement, *RESULTS, self._player.pk, self._since or date.min)

    @cached_property
    def days_won(self) -> set[date]:
        wins = self._daily_wins
        return {day for day, at, _ in wins if not days.had_closed(day, at.replace(tzinfo=UTC))}

    @cached_property
    def longest_streak(self) -> int:
        if len(self.days_won) <= 1:
            return len(self.days_won)
        return streaks.habit_of(self._player).run.longest

    def has_full_month(self) -> bool:
        """Every day of one month, as for the calendar's badge."""
        if self.longest_streak < SHORTEST_MONTH:
            return False
        months = Counter(Period.around(Span.MONTH, day) for day in self.days_won)
        return any(won == month.length for month, won in months.items())

    def has_clean_daily(self) -> bool:
        return any(is_clean for *_, is_clean in self._daily_wins)

    @cached_property
    def journey(self) -> JourneyProgress:
        return JourneyProgress.of(None if self._since else self._player)

    def has_chapter_with(self, stars: int) -> bool:
        """Whether some chapter has at least that many stars at every step."""
        return any(
            all(self.journey.stars_at(step) >= stars for step in chapter.steps)
            for chapter in CHAPTERS
        )

    @cached_property
    def computers_beaten(self) -> set[int]:
        if not self.counts.races:
            return set()
        ahead = self._cleared_races().filter(race=OuterRef("race"), place__lt=OuterRef("place"))
        rivals = ComputerRacer.objects.filter(race__in=self._cleared_races().values("race"))
        return set(rivals.filter(Exists(ahead)).values_list("number", flat=True).distinct())

    def has_beaten_a_person(self) -> bool:
        if not self.counts.races:
            return False
        others = Racer.objects.filter(race=OuterRef("race"), is_ghost=False)
        behind = others.filter(place__gt=OuterRef("place"))
        if self._cleared_races().filter(Exists(behind)).exists():
            return True
        # A deleted rival leaves only a place. A race against a recording is never fresh.
        vacated = self._cleared_races().filter(game__is_fresh=True).exclude(race__vacancies=[])
        return any(
            own and (vacancy["place"] or 0) > own
            for own, vacancies in vacated.values_list("place", "race__vacancies")
            for vacancy in vacancies
        )

    def _cleared_races(self) -> QuerySet[Racer]:
        won = Racer.objects.filter(game__player=self._player, game__outcome=Outcome.WON)
        return won.filter(is_ghost=False, race__is_over=True)

    def has_finished_a_tournament(self) -> bool:
        """Needs points in its last round, which a single move earns."""
        if not self.counts.races:
            return False
        own = self._player.entries.filter(is_removed=False, tournament__finished_at__isnull=False)
        rows = own.values_list("tournament__rounds_counted", "scores")
        return any(any(scores[rounds - 1 : rounds]) for rounds, scores in rows)

    def has_stood_on_a_podium(self) -> bool:
        if not self.counts.races:
            return False
        own = self._player.entries.filter(tournament__finished_at__isnull=False)
        entrants = Entrant.objects.filter(tournament__in=own.values("tournament"))
        in_order = entrants.select_related("tournament").order_by("tournament")
        tables = (
            table.among(field, tournament.rounds_counted, Names())
            for tournament, field in groupby(in_order, attrgetter("tournament"))
        )
        return any(
            line.player_id == self._player.pk and line.place <= PODIUM
            for lines in tables
            for line in lines
            if line.place < lines[-1].place
        )

    def has_company_in_a_club(self) -> bool:
        is_member = self._player.is_in_a_club
        return is_member and with_company(Member.objects.filter(player=self._player)).exists()

    def has_won_a_clubs_week(self) -> bool:
        """Few win one, so the costly question is put only of a week that nobody has outscored."""
        statement = """
            SELECT id FROM leaderboard_placing own
            WHERE player_id = %s AND span = %s AND first >= %s AND wins > 0 AND points >= (
                SELECT MAX(points) FROM leaderboard_placing
                WHERE club_id = own.club_id AND span = own.span AND first = own.first
                AND wins > 0 AND id != own.id
            )
        """
        found = sql.fetch(statement, self._player.pk, Span.WEEK, self._since or date.min)
        best = [pk for (pk,) in found]
        return bool(best) and winning_weeks(Placing.objects.filter(pk__in=best)).exists()


def _counts(*conditions: str) -> str:
    return ", ".join(f"COUNT(*) FILTER (WHERE {each})" for each in conditions)
