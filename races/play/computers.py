"""A computer's game in a race: worked out once, before the start, and then only played back."""

from datetime import timedelta
from random import Random

from game import computers
from game.computers import COMPUTERS
from game.dealing import solver_pools
from game.engine.deal import Deal
from game.engine.moves import Action
from races.models import ComputerRacer

LONGEST_PAUSE = timedelta(days=1)  # Its time must fit its column.
_MS = timedelta(milliseconds=1)


def racers_on(deal: Deal, numbers: list[int]) -> list[ComputerRacer]:
    """Not yet saved. Waits for the solver, so call it before locking the room."""
    return [_racer_on(deal, number) for number in numbers]


def cut_short(racer: ComputerRacer, deal: Deal, limit: timedelta) -> None:
    """Keeps what it had played when the time was up. It is not saved."""
    limit_ms = limit // _MS
    if racer.ms <= limit_ms:
        return
    played = [(action, at) for action, at in racer.actions() if at < limit_ms]
    state = computers.first_state(deal)
    for action, at in played:
        state = state.after(action, at)
    racer.log, racer.ms, racer.moves = _written(played), limit_ms, len(played)
    racer.cards_left = state.position.left.bit_count()


def hold_up(racer: ComputerRacer, after: timedelta, pause: timedelta) -> None:
    """An outage costs it the time that it costs the people. It is not saved."""
    after_ms, pause_ms = after // _MS, min(pause, LONGEST_PAUSE) // _MS
    if racer.ms > after_ms:
        racer.log = _written([(do, at + pause_ms * (at > after_ms)) for do, at in racer.actions()])
        racer.ms += pause_ms


def _written(log: list[tuple[Action, int]]) -> str:
    return " ".join(f"{action}@{at}" for action, at in log)


def _racer_on(deal: Deal, number: int) -> ComputerRacer:
    played = solver_pools.pool.run_from_thread(
        computers.race, deal, COMPUTERS[number].style, Random()
    )
    return ComputerRacer(
        number=number,
        log=_written(played.log),
        ms=played.ms,
        moves=played.moves,
        cards_left=played.cards_left,
    )
