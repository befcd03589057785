"""A computer's game in a race: worked out once, before the start, and then only played back."""

from random import Random

from game.computers import games
from game.computers.roster import COMPUTERS
from game.dealing import solver_pools
from game.engine.deal import Deal
from races.models import ComputerRacer


def racers_on(deal: Deal, numbers: list[int]) -> list[ComputerRacer]:
    """Not yet saved. Waits for the solver, so call it before locking the room."""
    return [_racer_on(deal, number) for number in numbers]


def _racer_on(deal: Deal, number: int) -> ComputerRacer:
    played = solver_pools.pool.run_from_thread(games.race, deal, COMPUTERS[number].style, Random())
    return ComputerRacer(
        number=number,
        log=" ".join(f"{action}@{at}" for action, at in played.log),
        ms=played.ms,
        moves=played.moves,
        cards_left=played.cards_left,
    )
