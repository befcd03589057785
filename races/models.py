"""A room holds seats and, one after another, races. What is going on follows from stored times."""

import re
import secrets
from datetime import timedelta
from enum import StrEnum

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from game.computers import COMPUTERS, Computer, first_state
from game.engine.deal import Deal
from game.engine.moves import Action, parse_action
from game.models import Game, Outcome, new_key
from game.solver.difficulty import Level
from players.models import Player
from players.names import LONGEST_NAME
from races.ratings import models as rating_models  # noqa: F401  So that Django finds them.
from races.tournaments.models import MOST_ENTRANTS, Tournament, tournament_in
from storage import uptime

MODE = "race"
MOST_SEATS = 12
TIME_LIMIT = timedelta(minutes=10)
MILLISECOND = timedelta(milliseconds=1)
TIME_LIMIT_MS = TIME_LIMIT // MILLISECOND
LONGEST_PAUSE = timedelta(days=1)  # A computer's time must fit its column.
LONGEST_IDLE = timedelta(hours=2)
# No computer is sent later than this: the player has been away, and must not be raced unasked.
COMPUTER_IS_OVERDUE = timedelta(seconds=30)
# A code is read out: it has no vowels, so that it spells nothing, and no 0, 1 or L to mistake.
CODE_ALPHABET = "BCDFGHJKMNPQRSTVWXZ23456789"
CODE_LENGTH = 6
CLUB_CODE_LENGTH = 8  # Longer than a room's, since it lasts for years.


def new_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))


def letters_in(typed: str) -> str:
    """A room's or a club's code, as it is stored."""
    return re.sub(r"[\W_]", "", typed).upper()


def read_code(typed: str) -> str | None:
    """Ignores case, spaces and punctuation, and takes a pasted link too."""
    link = re.search(r"/race/(?:\?code=)?([\w+-]+)", typed)
    code = letters_in(link[1] if link else typed)
    return code if len(code) == CODE_LENGTH and set(code) <= set(CODE_ALPHABET) else None


class Phase(StrEnum):
    GATHERING = "gathering"
    RACING = "racing"
    BETWEEN = "between"
    FINISHED = "finished"  # Only a tournament ever is.


class Room(models.Model):
    """Its host is whoever has sat longest, of those who are here, so it is never without one."""

    code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_code)
    level = models.CharField(max_length=8, default=Level.EASY.value)
    # Made by Quick race, so its players may be strangers.
    is_quick = models.BooleanField(default=False)
    is_waiting = models.BooleanField(default=False)  # For the next who presses Quick race.
    # These two matter while it waits. With no time for a computer, it waits for a person.
    rating_band = models.SmallIntegerField(default=0, db_default=0)
    computer_at = models.DateTimeField(null=True)
    # The numbers of those that the host has added. Each takes up a seat.
    computers = models.JSONField(default=list, db_default=[], blank=True)
    # In the future while a tournament waits for its start time.
    active_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_waiting_room_a_band", fields=["rating_band"], condition=Q(is_waiting=True)
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    @property
    def screen_url(self) -> str:
        return reverse("room_screen", args=[self.code])

    @property
    def topic(self) -> str:
        return f"room:{self.pk}"

    @property
    def most_seats(self) -> int:
        return MOST_ENTRANTS if tournament_in(self) else MOST_SEATS

    def phase(self, latest: "Race | None") -> Phase:
        """Given its latest race. A tournament's round lasts until its points are counted."""
        if tournament := tournament_in(self):
            if tournament.finished_at:
                return Phase.FINISHED
            has_begun, is_racing = tournament.rounds_begun > 0, tournament.is_in_round
        else:
            has_begun, is_racing = latest is not None, latest is not None and not latest.is_over
        return Phase.RACING if is_racing else Phase.BETWEEN if has_begun else Phase.GATHERING

    def unfinished_games(self) -> models.QuerySet[Game]:
        return Game.objects.filter(racers__race__room=self, outcome="")

    @property
    def awaits_computer(self) -> bool:
        due_at = self.computer_at if self.is_waiting else None
        return due_at is not None and timezone.now() < due_at + COMPUTER_IS_OVERDUE

    @property
    def has_expired(self) -> bool:
        return timezone.now() >= self.active_at + LONGEST_IDLE and not uptime.is_in_gap()


class Seat(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="seats", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="seats")
    nickname = models.CharField(max_length=LONGEST_NAME, blank=True)
    is_ready = models.BooleanField(default=False)
    # Renewed while the player has the room open, so it runs out if their server dies.
    here_until = models.DateTimeField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(name="seated_once", fields=["room", "player"])]
        indexes = [
            models.Index(name="ready_seats", fields=["here_until"], condition=Q(is_ready=True))
        ]

    @property
    def is_here(self) -> bool:
        return timezone.now() < self.here_until


class Unrated(models.TextChoices):
    """Why a race that began as rated isn't."""

    OUTAGE = "outage"
    UNSEEN = "unseen"  # Its cards never reached one of the racers.


class Race(models.Model):
    key = models.CharField(max_length=20, unique=True, default=new_key)
    room = models.ForeignKey(Room, models.SET_NULL, null=True, related_name="races")
    deal = models.CharField(max_length=155)
    starts_at = models.DateTimeField()
    time_limit = models.DurationField(default=TIME_LIMIT, db_default=TIME_LIMIT)
    tournament = models.ForeignKey(Tournament, models.SET_NULL, null=True, related_name="races")
    round_number = models.SmallIntegerField(default=0, db_default=0)  # In its tournament, from 1.
    is_over = models.BooleanField(default=False)  # Its places have been given.
    is_rated = models.BooleanField(default=False, db_default=False)
    unrated_for = models.CharField(
        max_length=8, choices=Unrated, blank=True, default="", db_default=""
    )
    # A `placing.Vacancy` for each racer who has been deleted, so that places and counts stay.
    vacancies = models.JSONField(default=list, db_default=[], blank=True)

    class Meta:
        indexes = [
            models.Index(name="open_races", fields=["starts_at"], condition=Q(is_over=False))
        ]

    def get_absolute_url(self) -> str:
        return reverse("race_result", args=[self.key])

    @property
    def topic(self) -> str:
        return f"race:{self.pk}"

    def unfinished_games(self) -> models.QuerySet[Game]:
        return Game.objects.filter(racers__race=self, outcome="")

    def ranked_racers(self) -> "models.QuerySet[Racer]":
        """Leaves out those whom a tournament's host has removed, who are given no place."""
        if self.tournament_id is None:
            return self.racers.all()
        if self.is_over:
            return self.racers.exclude(place=None)
        removed = Player.objects.filter(
            entries__tournament=self.tournament_id, entries__is_removed=True
        )
        return self.racers.exclude(game__player__in=removed)


class Ending(models.TextChoices):
    """Why a racer's game ended. The first three are also its `Outcome`."""

    WON = "won"
    GIVEN_UP = "given-up"
    TIME_UP = "time-up"  # Or the host ended the round.
    TIME_UP_AWAY = "time-up-away"  # They had been away for a minute when the time ran out.
    WENT_AWAY = "went-away"  # They had been away for a minute, so the race ended early.


class Racer(models.Model):
    """One game in one race. A ghost's is an earlier win of the same deal, played back."""

    race = models.ForeignKey(Race, models.CASCADE, related_name="racers")
    game = models.ForeignKey(Game, models.CASCADE, related_name="racers")
    is_ghost = models.BooleanField(default=False)
    nickname = models.CharField(max_length=LONGEST_NAME, blank=True)
    ending = models.CharField(max_length=12, choices=Ending, blank=True, default="", db_default="")
    cards_left = models.IntegerField(default=0)  # When the game ended.
    may_be_ghost = models.BooleanField(default=False)  # Won, and at a person's pace.
    # Stored once the race is over, so that they outlast a rival who deletes their data.
    place = models.IntegerField(null=True)
    points = models.IntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    @property
    def has_cleared(self) -> bool:
        return self.game.outcome == Outcome.WON

    @property
    def went_away(self) -> bool:
        return self.ending == Ending.WENT_AWAY

    @property
    def was_stopped(self) -> bool:
        """By a host who ended the round before its time was up."""
        ended_at, deadline = self.game.ended_at, self.game.deadline
        is_early = bool(ended_at and deadline and ended_at + MILLISECOND < deadline)
        return self.ending == Ending.TIME_UP and is_early

    @property
    def has_left(self) -> bool:
        """Which loses a rated race, however the rival does."""
        return self.ending in (Ending.GIVEN_UP, Ending.TIME_UP_AWAY, Ending.WENT_AWAY)


class ComputerRacer(models.Model):
    """A computer's whole game in one race. It is no `Game`, so no list of people can hold it."""

    race = models.ForeignKey(Race, models.CASCADE, related_name="computers")
    number = models.SmallIntegerField()
    log = models.TextField()  # As `draw@1200 w+p22@3100`, with the milliseconds since the start.
    ms = models.IntegerField()
    moves = models.IntegerField()
    cards_left = models.IntegerField()  # More than none if its time ran out.
    place = models.IntegerField(null=True)
    points = models.IntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    @property
    def computer(self) -> Computer:
        return COMPUTERS[self.number]

    @property
    def has_cleared(self) -> bool:
        return not self.cards_left

    def actions(self) -> list[tuple[Action, int]]:
        rows = (row.split("@") for row in self.log.split())
        return [(parse_action(action), int(at)) for action, at in rows]

    def set_actions(self, actions: list[tuple[Action, int]]) -> None:
        self.log = " ".join(f"{action}@{at}" for action, at in actions)

    def cut_short(self, deal: Deal, limit: timedelta) -> None:
        """Keeps what it had played when the time was up. Doesn't save."""
        if self.ms <= (limit_ms := limit // MILLISECOND):
            return
        played = [(action, at) for action, at in self.actions() if at < limit_ms]
        state = first_state(deal)
        for action, at in played:
            state = state.after(action, at)
        self.set_actions(played)
        self.ms, self.moves = limit_ms, len(played)
        self.cards_left = state.position.left.bit_count()

    def hold_up(self, after: timedelta, pause: timedelta) -> None:
        """Makes an outage cost it the time that it costs the people. Doesn't save."""
        after_ms, pause_ms = after // MILLISECOND, min(pause, LONGEST_PAUSE) // MILLISECOND
        if self.ms > after_ms:
            self.set_actions([(do, at + pause_ms * (at > after_ms)) for do, at in self.actions()])
            self.ms += pause_ms
