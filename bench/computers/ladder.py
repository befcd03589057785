"""The computers race each other, which gives their ratings and players of known strength."""

from itertools import accumulate, pairwise
from math import log10
from random import Random
from statistics import mean, median
from typing import NamedTuple

from bench.computers.sample import Sample
from bench.harness.figures import Figure
from game.computers import COMPUTERS, Computer, nearest_to, race
from game.engine.deal import Deal
from game.solver.difficulty import Level
from races.ratings.glicko import COMPUTERS_DEVIATION, DRAW, NEWCOMER, Strength

GAMES_A_DEAL = 4
ANCHOR = COMPUTERS[4]  # It has a newcomer's rating, and the others follow from it.
RACES, CAREERS, CLOSE_ENOUGH = 20, 500, 150


class Result(NamedTuple):
    """The lower, the better."""

    cards_left: int
    ms: int
    moves: int


Games = dict[Computer, list[Result]]  # On one deal.


def figures(sample: Sample, chance: Random) -> list[Figure]:
    deals = sample.deals
    played = {level: [_games_on(deal, chance) for deal in deals[level]] for level in deals}
    shares = [100 * share for games in played.values() for share in _shares_won(games)]
    easy = played[Level.EASY]  # As quick races are.
    results = [each for level in played.values() for games in level for each in games.values()]
    fastest_ms = min(result.ms / result.moves for each in results for result in each)
    ratings = _ratings(easy)
    drift = max(abs(rating - computer.rating) for computer, rating in ratings.items())
    close = [_share_rated_closely(computer, easy, chance) for computer in COMPUTERS.values()]
    return [
        *(
            figure
            for computer, rating in ratings.items()
            for figure in _of_computer(computer, rating, easy)
        ),
        Figure("beats_least", "Beats the one below, least", "%", min(shares), 60, at_least=True),
        Figure("beats_most", "Beats the one below, most", "%", max(shares), 80),
        Figure("rating_drift", "A stored rating is off by, at most", "", drift, 30),
        Figure("move_ms", "A move in the quickest game", "ms", fastest_ms, 700, at_least=True),
        Figure("rated", "Within 150 after 20 races", "%", 100 * mean(close), 90, at_least=True),
        Figure("rated_worst", "… at the worst of the eight strengths", "%", 100 * min(close)),
    ]


def _games_on(deal: Deal, chance: Random) -> Games:
    def result_of(computer: Computer) -> Result:
        played = race(deal, computer.style, chance)
        return Result(played.cards_left, played.ms, played.moves)

    return {each: [result_of(each) for _ in range(GAMES_A_DEAL)] for each in COMPUTERS.values()}


def _score(own: Result, rival: Result) -> float:
    return DRAW if own.cards_left and rival.cards_left else float(own < rival)


def _shares_won(played: list[Games]) -> list[float]:
    """By each computer against the one below it."""
    return [
        mean(
            _score(own, rival) for games in played for own in games[upper] for rival in games[lower]
        )
        for lower, upper in pairwise(COMPUTERS.values())
    ]


def _ratings(played: list[Games]) -> dict[Computer, float]:
    """From neighbours alone, since a player is given the nearest."""
    steps = (400 * log10(share / (1 - share)) for share in _shares_won(played))
    found = dict(zip(COMPUTERS.values(), accumulate(steps, initial=0.0), strict=True))
    return {each: rating - found[ANCHOR] + NEWCOMER.rating for each, rating in found.items()}


def _of_computer(computer: Computer, rating: float, played: list[Games]) -> list[Figure]:
    seconds = median(result.ms for games in played for result in games[computer]) / 1000
    return [
        Figure(f"rating_{computer.number}", f"{computer.short_name}: rating", "", rating),
        Figure(f"time_{computer.number}", "… and median time on an easy deal", "s", seconds),
    ]


def _share_rated_closely(player: Computer, played: list[Games], chance: Random) -> float:
    """A newcomer who plays just as this computer does has its strength."""

    def career() -> Strength:
        strength = NEWCOMER
        for games in chance.sample(played, RACES):
            rival, (own, other) = nearest_to(strength.rating), chance.sample(range(GAMES_A_DEAL), 2)
            score = _score(games[player][own], games[rival][other])
            strength = strength.after([(Strength(rival.rating, COMPUTERS_DEVIATION), score)])
        return strength

    return mean(abs(career().rating - player.rating) <= CLOSE_ENOUGH for _ in range(CAREERS))
