"""One race as it stands: who has finished, and in which place."""

from math import inf
from typing import NamedTuple

from game.computers import Computer
from game.models import Outcome
from races.models import MILLISECOND, ComputerRacer, Race, Racer
from races.names import Names
from races.play import placing
from races.play.placing import Contender, Vacancy
from storage.clock import now_ms, to_ms

PODIUM = 3


class Entry(NamedTuple):
    number: int
    name: str
    outcome: str
    ms: int
    moves: int
    cards_left: int
    place: int | None = None
    is_provisional: bool = False  # Somebody who is still racing may yet take the place.
    computer: Computer | None = None  # A computer has none of the fields below but `points`.
    game_id: int = 0
    game_key: str = ""
    player_id: int | None = None  # None for a ghost too.
    is_away: bool = False
    credit_ms: int = 0
    went_away: bool = False  # And the race was ended without them.
    rating: int | None = None  # After the race, once it has been rated.
    rating_gain: int = 0
    points: int = 0

    @property
    def has_cleared(self) -> bool:
        return self.outcome == Outcome.WON

    @property
    def is_racing(self) -> bool:
        return not self.outcome

    @property
    def is_ghost(self) -> bool:
        return not (self.player_id or self.computer)


class Round(NamedTuple):
    key: str
    starts_at: int
    limit_ms: int
    is_over: bool
    is_rated: bool
    entries: list[Entry]
    vacancies: list[Vacancy]
    unrated_for: str = ""
    was_cut_short: bool = False  # By a tournament's host.

    @property
    def results(self) -> list[Entry | Vacancy]:
        everybody: list[Entry | Vacancy] = [*self.entries, *self.vacancies]
        return sorted((each for each in everybody if each.place), key=lambda e: e.place or 0)

    @property
    def winners(self) -> list[Entry | Vacancy]:
        """Nobody wins a race in which nobody cleared the pyramid."""
        return [each for each in self.results if each.place == 1 and each.has_cleared]

    @property
    def podium(self) -> tuple[Entry | Vacancy, ...]:
        return tuple(self.results[:PODIUM]) if self.is_over and self.winners else ()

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
        return [each for each in self.entries if each.is_racing]

    @property
    def awaited(self) -> list[Entry]:
        """A race doesn't wait for what is only played back."""
        return [each for each in self.still_racing if each.player_id]

    @property
    def waits_only_for_absent(self) -> bool:
        return all(each.is_away for each in self.awaited) and bool(self.awaited)

    def entry_of(self, player_id: int | None) -> Entry | None:
        """Logging in can give a player two. The one still being played comes first."""
        own = [each for each in self.entries if player_id and each.player_id == player_id]
        return min(own, key=lambda each: bool(each.outcome), default=None)


def result_of(race: Race, names: Names) -> Round:
    return round_of(race, placing.contenders(race), names, set())


def round_of(race: Race, racers: list[Contender], names: Names, here: set[int]) -> Round:
    """Its entries are in the order of `racers`. `here` holds the ids of the players present."""
    elapsed_ms = now_ms() - to_ms(race.starts_at)
    racing = {each for each in racers if not race.is_over and _is_racing(each, elapsed_ms)}
    winners = [each for each in racers if each.has_cleared and each not in racing]
    best_left_ms = placing.best_time_left(list(racing), elapsed_ms) if winners else inf
    vacancies = placing.vacancies_of(race)
    provisional: dict[Contender, int] = {}
    if not race.is_over:
        provisional, vacancies = placing.placed(winners, [v for v in vacancies if v.has_cleared])

    def entry_of(racer: Contender) -> Entry:
        entry = _of_player(racer, names, here) if isinstance(racer, Racer) else _of_computer(racer)
        return entry._replace(
            outcome="" if racer in racing else entry.outcome,
            place=racer.place if race.is_over else provisional.get(racer),
            points=racer.points,
            is_provisional=racer in provisional and entry.ms >= best_left_ms,
        )

    entries = list(map(entry_of, racers))
    times = to_ms(race.starts_at), race.time_limit // MILLISECOND
    stopped = (each.was_stopped for each in racers if isinstance(each, Racer))
    remarks = race.unrated_for, race.round_number > 0 and any(stopped)
    return Round(race.key, *times, race.is_over, race.is_rated, entries, vacancies, *remarks)


def _is_racing(racer: Contender, elapsed_ms: int) -> bool:
    if isinstance(racer, ComputerRacer):
        return elapsed_ms < racer.ms
    game = racer.game
    if racer.is_ghost and game.ended_at:
        return elapsed_ms < to_ms(game.ended_at) - to_ms(game.created_at) - game.credit_ms
    return not game.outcome


def _of_player(racer: Racer, names: Names, here: set[int]) -> Entry:
    game, rated = racer.game, getattr(racer, "rated", None)
    return Entry(
        racer.pk,
        names.of_racer(racer),
        game.outcome,
        game.ms,
        game.moves,
        racer.cards_left,
        game_id=game.pk,
        game_key=game.key,
        player_id=None if racer.is_ghost else game.player_id,
        is_away=not (game.outcome or game.player_id in here),
        credit_ms=game.shown_credit_ms,
        went_away=racer.went_away,
        rating=rated.after if rated else None,
        rating_gain=rated.gain if rated else 0,
    )


def _of_computer(racer: ComputerRacer) -> Entry:
    computer, outcome = racer.computer, Outcome.WON if racer.has_cleared else Outcome.TIME_UP
    score = racer.ms, racer.moves, racer.cards_left
    return Entry(computer.number, computer.name, outcome, *score, computer=computer)
