"""The facts about a player that trophies need. Each fact is read once, and only if asked for."""

from collections import Counter
from datetime import date
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db import connection
from django.db.models import Exists, F, Max, Min, OuterRef, Q, QuerySet

from game import free_play
from game.guide import Guide
from game.models import Assessment, Outcome
from journey.play import JourneyProgress
from journey.steps import CHAPTERS
from leaderboard.clubs.membership import winning_weeks, with_company
from leaderboard.clubs.models import Member, Placing
from leaderboard.dailies import streaks
from leaderboard.dailies.days import Period, Span
from leaderboard.models import RESULTS, SET_ASIDE, Attempt, Win
from players.models import Player
from races.models import MODE as RACE_MODE
from races.models import ComputerRacer, Racer
from races.names import Names
from races.tournaments import table
from races.tournaments.models import Entrant
from storage import sql

PODIUM = 3
_WON = Q(outcome=Outcome.WON)
_LOST = Q(outcome__in=[Outcome.GIVEN_UP, Outcome.TIME_UP])


class Counts(NamedTuple):
    """Totals of games. A zero also spares the queries about what the player has never done."""

    deals_won: int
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
    def __init__(self, player: Player) -> None:
        self._player = player

    @cached_property
    def counts(self) -> Counts:
        """In SQL, like `feats`, since compiling these two queries was most of a check."""
        is_won = f"outcome = '{Outcome.WON}'"
        statement = f"""
            SELECT
                COUNT(DISTINCT deal) FILTER (WHERE {is_won}),
                COUNT(*) FILTER (WHERE {is_won} AND is_relaxed AND mode IN (%s, %s)),
                COUNT(*) FILTER (WHERE outcome IN ('{Outcome.GIVEN_UP}', '{Outcome.TIME_UP}')),
                COUNT(*) FILTER (WHERE mode = %s)
            FROM game_game WHERE player_id = %s AND mode != %s
        """
        free_modes = (free_play.MODE, free_play.CONTINUED_MODE)
        return Counts(*sql.fetch(statement, *free_modes, RACE_MODE, self._player.pk, Guide.name)[0])

    @cached_property
    def feats(self) -> Feats:
        length = "json_array_length" if connection.vendor == "sqlite" else "jsonb_array_length"
        is_flawless = (
            f"skill = {Assessment.FULL_SKILL} AND {length}(marks) >= {Assessment.LEAST_CHOICES}"
        )
        statement = f"""
            SELECT
                COUNT(*) FILTER (WHERE game.moves = par),
                COUNT(*) FILTER (WHERE was_flawless OR {is_flawless}),
                COUNT(*) FILTER (WHERE attempt.ms < silver_ms),
                COUNT(*) FILTER (WHERE attempt.ms < gold_ms)
            FROM game_game game
            LEFT JOIN leaderboard_attempt attempt ON attempt.game_id = game.id
            LEFT JOIN game_assessment assessment ON assessment.game_id = game.id
            LEFT JOIN game_solution solution ON solution.deal = game.deal
            LEFT JOIN game_dealtimes times ON times.deal = game.deal
            WHERE game.player_id = %s AND outcome = %s AND (is_fresh OR standing IN (%s, %s))
        """
        return Feats(*sql.fetch(statement, self._player.pk, Outcome.WON, *RESULTS)[0])

    def has_won_after_losing(self) -> bool:
        if not (self.counts.deals_won and self.counts.losses):
            return False
        deals = self._player.games.exclude(SET_ASIDE | Q(mode=Guide.name)).values("deal")
        ends = deals.annotate(lost=Min("ended_at", filter=_LOST), won=Max("ended_at", filter=_WON))
        return ends.filter(won__gte=F("lost")).exists()

    @cached_property
    def _daily_wins(self) -> list[Win]:
        return Attempt.objects.wins_of(self._player.pk)

    @cached_property
    def days_won(self) -> set[date]:
        return streaks.in_time(self._daily_wins)

    @cached_property
    def longest_streak(self) -> int:
        return streaks.longest(self.days_won)

    def has_full_month(self) -> bool:
        """Every day of one month, as for the calendar's badge."""
        months = Counter(Period.around(Span.MONTH, day) for day in self.days_won)
        return any(won == month.length for month, won in months.items())

    def has_clean_daily(self) -> bool:
        return any(win.is_clean and win.standing in RESULTS for win in self._daily_wins)

    @cached_property
    def journey(self) -> JourneyProgress:
        return JourneyProgress.of(self._player)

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
        own = Member.objects.filter(player=self._player)
        return self._player.is_in_a_club and with_company(own).exists()

    def has_won_a_clubs_week(self) -> bool:
        own = Placing.objects.filter(player=self._player)
        return bool(self._daily_wins) and own.exists() and winning_weeks(own).exists()
