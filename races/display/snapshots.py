"""A room as it stands at one moment, in plain values: two equal snapshots need only one drawing."""

from math import inf
from typing import NamedTuple

from django.db.models import Sum
from django.utils import timezone

from game.models import Outcome
from races.models import Race, Racer, Room, Seat
from races.play import ghosts, placing, rounds
from races.play.placing import Vacancy
from races.play.progress import Playback, playback_of
from realtime.clock import now_ms, to_ms


class Member(NamedTuple):
    player_id: int
    name: str
    is_here: bool
    is_ready: bool
    points: int


class Entry(NamedTuple):
    number: int
    game_id: int
    game_key: str
    player_id: int | None  # None for a ghost.
    name: str
    is_away: bool
    outcome: str
    ms: int
    moves: int
    cards_left: int
    place: int | None
    is_provisional: bool  # Somebody who is still racing may yet take the place.
    credit_ms: int
    went_away: bool  # And the race was ended without them.

    @property
    def has_cleared(self) -> bool:
        return self.outcome == Outcome.WON


class Round(NamedTuple):
    key: str
    starts_at: int
    is_over: bool
    entries: list[Entry]
    vacancies: list[Vacancy]

    @property
    def results(self) -> list[Entry | Vacancy]:
        everybody: list[Entry | Vacancy] = [*self.entries, *self.vacancies]
        return sorted((each for each in everybody if each.place), key=lambda e: e.place or 0)

    @property
    def winners(self) -> list[Entry | Vacancy]:
        """Nobody wins a race in which nobody cleared the pyramid."""
        return [each for each in self.results if each.place == 1 and each.has_cleared]

    @property
    def is_provisional(self) -> bool:
        return any(each.is_provisional for each in self.entries)

    @property
    def has_credit(self) -> bool:
        return any(each.credit_ms for each in self.entries if each.place)

    @property
    def gave_up(self) -> list[Entry]:
        return [each for each in self.entries if each.outcome == Outcome.GIVEN_UP]

    @property
    def out_of_time(self) -> list[Entry]:
        return [e for e in self.entries if e.outcome == Outcome.TIME_UP and not e.went_away]

    @property
    def went_away(self) -> list[Entry]:
        return [each for each in self.entries if each.went_away]

    @property
    def still_racing(self) -> list[Entry]:
        return [each for each in self.entries if not each.outcome]

    @property
    def waits_only_for_absent(self) -> bool:
        return all(each.is_away for each in self.still_racing) and bool(self.still_racing)

    def entry_of(self, player_id: int | None) -> Entry | None:
        """Logging in can give a player two. The one still being played comes first."""
        own = [each for each in self.entries if player_id and each.player_id == player_id]
        return min(own, key=lambda each: bool(each.outcome), default=None)


class Snapshot(NamedTuple):
    level: str
    is_quick: bool
    is_waiting: bool
    members: list[Member]
    round: Round | None
    is_being_raced: bool
    # For someone alone in a quick race's room: None while it is too soon to offer one.
    has_ghost: bool | None

    @property
    def present(self) -> list[Member]:
        """The host first."""
        return [member for member in self.members if member.is_here]

    @property
    def awaits_deal(self) -> bool:
        present = self.present
        return len(present) > 1 and all(m.is_ready for m in present) and not self.is_being_raced


def take(room: Room) -> tuple[Snapshot, dict[int, Playback]]:
    """Also returns the games so far of a race under way, by their ids."""
    race = room.races.order_by("pk").last()
    seats = list(room.seats.select_related("player"))
    racers = _racers_of(race) if race else []
    is_under_way = race is not None and not race.is_over
    playbacks = {racer.game_id: playback_of(racer.game) for racer in racers if is_under_way}
    scores = Racer.objects.filter(race__room=room, is_ghost=False).order_by()
    points = dict(scores.values_list("game__player").annotate(Sum("points"))) if race else {}
    is_being_raced = is_under_way and rounds.is_being_raced(room)
    snapshot = Snapshot(
        room.level,
        room.is_quick,
        room.is_waiting,
        [
            Member(s.player_id, s.name, s.is_here, s.is_ready, points.get(s.player_id, 0))
            for s in seats
        ],
        _round(race, racers, {seat.player_id for seat in seats if seat.is_here}) if race else None,
        is_being_raced,
        None if is_being_raced else _has_ghost(room, seats),
    )
    return snapshot, playbacks


def result_of(race: Race) -> Round:
    return _round(race, _racers_of(race), set())


def _racers_of(race: Race) -> list[Racer]:
    return list(race.racers.select_related("game__player"))


def _round(race: Race, racers: list[Racer], here: set[int]) -> Round:
    elapsed_ms = now_ms() - to_ms(race.starts_at)

    def has_finished(racer: Racer) -> bool:
        game = racer.game
        if racer.is_ghost and game.ended_at and not race.is_over:
            return elapsed_ms >= to_ms(game.ended_at) - to_ms(game.created_at) - game.credit_ms
        return bool(game.outcome)

    winners = [each for each in racers if each.game.outcome == Outcome.WON and has_finished(each)]
    racing = [each for each in racers if not has_finished(each)]
    best_left_ms = placing.best_time_left(racing, elapsed_ms) if winners else inf
    vacancies = placing.vacancies_of(race)
    provisional = {racer.pk: place for place, racer in placing.placed(winners, vacancies)}
    if not race.is_over:
        vacancies = placing.placed_vacancies(winners, [v for v in vacancies if v.has_cleared])
    entries = [
        Entry(
            racer.pk,
            racer.game_id,
            racer.game.key,
            None if racer.is_ghost else racer.game.player_id,
            racer.name,
            not (racer.game.outcome or racer.game.player_id in here),
            racer.game.outcome if has_finished(racer) else "",
            racer.game.ms,
            racer.game.moves,
            racer.cards_left,
            racer.place if race.is_over else provisional.get(racer.pk),
            racer.pk in provisional and racer.game.ms >= best_left_ms,
            racer.game.shown_credit_ms,
            racer.went_away,
        )
        for racer in racers
    ]
    return Round(race.key, to_ms(race.starts_at), race.is_over, entries, vacancies)


def _has_ghost(room: Room, seats: list[Seat]) -> bool | None:
    present = [seat for seat in seats if seat.is_here]
    is_too_soon = room.is_waiting and timezone.now() < room.active_at + ghosts.OFFERED_AFTER
    if not room.is_quick or len(present) != 1 or is_too_soon:
        return None
    return bool(ghosts.candidates(present[0].player))
