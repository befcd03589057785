"""What medal times cost and how steady they are, and whose results get confirmed."""

from collections import defaultdict
from math import exp, log, sqrt
from random import Random
from statistics import mean, median, stdev

from bench.harness.figures import Figure, timed
from game.computers import GAMES, MedalTimes, Style, medal_times, race
from game.engine.deal import Deal
from game.engine.position import Position
from game.solver.difficulty import Level
from game.solver.hints import winning_line
from leaderboard.medals.pace import WINS_CONSIDERED, Pace, is_confirmed

DEALS_A_LEVEL = 200
PLAYERS, DAILIES = 500, 6
MOVE_MS = 700, 3500  # The range of the players' pace.
MOST_SLIPS = 0.8
FORM = 0.12  # How much a player's pace varies from game to game.


def figures(deals: dict[Level, list[Deal]], chance: Random) -> list[Figure]:
    some = [deal for level in deals.values() for deal in level[:DEALS_A_LEVEL]]
    runs = {deal: timed(medal_times, deal) for deal in some}
    times, cpu = {deal: found for deal, (found, _) in runs.items()}, [s for _, s in runs.values()]
    again = [log(medal_times(deal, GAMES).silver_ms / times[deal].silver_ms) for deal in some]
    verdicts = defaultdict(list)
    for _ in range(PLAYERS):
        for kind, verdict in _verdicts(times, chance):
            verdicts[kind].append(verdict)
    share = {kind: 100 * mean(each) for kind, each in verdicts.items()}
    return [
        Figure("cpu_median_s", "CPU for a deal's medal times, median", "s", median(cpu)),
        Figure("cpu_worst_s", "… and worst", "s", max(cpu), 0.3),
        Figure("silver_error", "Silver's standard error", "%", 100 * stdev(again) / sqrt(2)),
        Figure("honest", "Confirmed: honest results", "%", share["honest"], 95, at_least=True),
        Figure("honest_quick", "… of those faster than silver", "%", share["honest and quick"]),
        Figure("doubled", "Confirmed: own game at twice the pace", "%", share["doubled"], 10),
        Figure("halved", "… a learnt line in half the usual time", "%", share["halved"], 10),
        Figure("learnt", "… a learnt line at the usual time a move", "%", share["learnt"]),
    ]


def _verdicts(times: dict[Deal, MedalTimes], chance: Random) -> list[tuple[str, bool]]:
    """Of one player, whose pace and care are drawn independently."""
    slips = chance.uniform(0, MOST_SLIPS)
    style = Style(round(exp(chance.uniform(*map(log, MOVE_MS)))), slips, slips / 6)
    fresh = [_win(style, times, chance)[1] for _ in range(WINS_CONSIDERED)]
    usual = median(each.ms / each.times.silver_ms for each in fresh if each.times)
    usual_move_ms = median(each.ms / each.moves for each in fresh)
    verdicts = []
    for deal, honest in (_win(style, times, chance) for _ in range(DAILIES)):
        moves = len(winning_line(Position.dealt(deal)) or ())
        halved = Pace(round(usual * times[deal].silver_ms / 2), moves, times[deal])
        trials = {
            "honest and quick": honest,
            "doubled": honest._replace(ms=honest.ms // 2),
            "halved": halved,
            "learnt": halved._replace(ms=round(usual_move_ms * moves)),
        }
        verdicts.append(("honest", is_confirmed(honest, fresh)))
        quick = {kind: result for kind, result in trials.items() if result.needs_proof}
        verdicts += [(kind, is_confirmed(result, fresh)) for kind, result in quick.items()]
    return verdicts


def _win(style: Style, times: dict[Deal, MedalTimes], chance: Random) -> tuple[Deal, Pace]:
    while True:
        deal = chance.choice(list(times))
        if not (played := race(deal, style, chance, FORM)).cards_left:
            return deal, Pace(played.ms, played.moves, times[deal])
