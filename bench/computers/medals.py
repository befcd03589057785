"""Whose results are provisional: simulated honest players, and the same with a learnt line."""

from collections import defaultdict
from collections.abc import Iterator
from math import exp, log
from random import Random
from statistics import mean, median

from bench.computers.sample import Sample
from bench.harness.figures import Figure
from game.computers import Played, Style, Times, race
from game.engine.deal import Deal
from game.engine.position import Position
from game.solver.hints import winning_line
from leaderboard.medals import pace

PLAYERS, DAILIES = 500, 6
MOVE_MS = 700, 3500  # The range of the players' pace.
MOST_SLIPS = 0.8
USUAL_MS = 1500  # Those who are no quicker than this need no earlier games.
LEARNT_MS = 500
FORM = 0.12  # How much a player's pace varies from game to game.


def figures(sample: Sample, chance: Random) -> list[Figure]:
    verdicts = defaultdict(list)
    for _ in range(PLAYERS):
        for kind, is_confirmed in _verdicts(sample.times, chance):
            verdicts[kind].append(is_confirmed)

    def provisional(kind: str, label: str, target: float | None = None) -> Figure:
        share = 100 * (1 - mean(verdicts[kind]))
        return Figure(kind, label, "%", share, target, at_least=kind.startswith("copied"))

    def confirmed(kind: str, label: str, target: float | None = None) -> Figure:
        return Figure(kind, label, "%", 100 * mean(verdicts[kind]), target)

    return [
        provisional("newcomer", "Provisional: honest newcomers, at 1.5 to 3.5 s a move", 5),
        provisional("honest", "… honest with ten fresh wins, from 0.7 s", 5),
        provisional("honest_quick", "… of those faster than gold"),
        provisional("copied_new", "… a newcomer's learnt line at 0.5 s", 95),
        provisional("copied", "… the same after ten fresh wins", 95),
        confirmed("halved", "Confirmed: a learnt line in half the usual time"),
        confirmed("halved_gold", "… of those faster than gold"),
        confirmed("learnt", "… a learnt line at the usual time a move"),
    ]


def _verdicts(times: dict[Deal, Times], chance: Random) -> Iterator[tuple[str, bool]]:
    """Of one player, whose pace and care are drawn independently."""
    slips = chance.uniform(0, MOST_SLIPS)
    style = Style(round(exp(chance.uniform(*map(log, MOVE_MS)))), slips, slips / 6)
    fresh = [_win(style, times, chance) for _ in range(pace.WINS_CONSIDERED)]
    paces = [pace.of_win(won.ms, won.moves) for _, won in fresh]
    usual = median(won.ms / times[deal].silver_ms for deal, won in fresh)
    usual_move_ms = median(won.ms / won.moves for _, won in fresh)
    for deal, won in (_win(style, times, chance) for _ in range(DAILIES)):
        medals, line = times[deal], len(winning_line(Position.dealt(deal)) or ())
        halved, learnt = round(usual * medals.silver_ms / 2), round(usual_move_ms * line)
        is_usual = style.move_ms >= USUAL_MS
        for kind, applies, ms, moves, proof in (
            ("newcomer", is_usual, won.ms, won.moves, []),
            ("honest", True, won.ms, won.moves, paces),
            ("honest_quick", won.ms < medals.gold_ms, won.ms, won.moves, paces),
            ("copied_new", is_usual, LEARNT_MS * line, line, []),
            ("copied", is_usual, LEARNT_MS * line, line, paces),
            # Only a line that beats silver is worth the learning.
            ("halved", halved < medals.silver_ms, halved, line, paces),
            ("halved_gold", halved < medals.gold_ms, halved, line, paces),
            ("learnt", learnt < medals.silver_ms, learnt, line, paces),
        ):
            if applies:
                yield kind, pace.is_confirmed(ms, moves, medals, proof)


def _win(style: Style, times: dict[Deal, Times], chance: Random) -> tuple[Deal, Played]:
    while True:
        deal = chance.choice(list(times))
        if not (played := race(deal, style, chance, FORM)).cards_left:
            return deal, played
