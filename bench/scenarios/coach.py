"""Whether skill tells players apart, what a review costs, and whom it holds up."""

import time
from random import Random
from statistics import mean, median

from bench.harness.figures import Figure
from bench.harness.servers import Site
from game.dealing.shuffling import shuffled_until_winnable
from game.engine.moves import Move
from game.engine.position import Position
from game.engine.state import GameState
from game.models import Assessment
from game.solver.blind import blind_line
from game.solver.coach import assess
from tests.support import styles
from tests.support.bot import Bot
from tests.support.waiting import eventually

DEALS = 300
GAMES = 10
DRAWS = 10_000
REVIEWS = 50


def skill_order(_site: Site) -> list[Figure]:
    chance = Random(2027)
    blind: list[int] = []
    greedy: list[int] = []
    careless: list[int] = []
    luck = []
    for _ in range(DEALS):
        start = Position.dealt(shuffled_until_winnable(chance))
        lines = blind_line(start), styles.greedy(start), styles.careless(start, chance)
        for skills, line in zip((blind, greedy, careless), lines, strict=True):
            report = assess(GameState.begin(start), [(move, 0) for move in line])
            skills.append(100 if report.skill is None else report.skill)
            luck.append(50 if report.luck is None else report.luck)

    def in_order(*deals: list[int]) -> bool:
        first, second, third = (
            sum(skills[deal] for deal in own)
            for skills, own in zip((blind, greedy, careless), deals, strict=True)
        )
        return first > second > third

    def ten() -> list[int]:
        return chance.sample(range(DEALS), GAMES)

    same = 100 * mean(in_order(*[ten()] * 3) for _ in range(DRAWS))
    apart = 100 * mean(in_order(ten(), ten(), ten()) for _ in range(DRAWS))
    label = f"Blind, greedy, careless in order over the same {GAMES} deals"
    return [
        Figure("skill_order", label, "%", same, 90, at_least=True),
        Figure("skill_order_apart", f"  over {GAMES} different deals each", "%", apart),
        Figure("skill_blind", "  mean skill: blind", "", mean(blind)),
        Figure("skill_greedy", "  greedy", "", mean(greedy)),
        Figure("skill_careless", "  careless", "", mean(careless)),
        Figure("luck_mean", "  mean luck of all three", "", mean(luck)),
    ]


def many_reviews(site: Site) -> list[Figure]:
    """One player opens 50 reviews at once, and another then asks for one, and for hints."""
    server, chance = site.serve(), Random(7)
    eager, other = Bot(server), Bot(server)
    site.callback(eager.close)
    site.callback(other.close)
    games, own = [_finished(eager, chance) for _ in range(REVIEWS)], _finished(other, chance)
    board = other.deal(str(shuffled_until_winnable(chance))).play("hint")
    costs = []
    for game in (_finished(other, chance) for _ in range(11)):
        before = server.cpu_seconds()
        _review(other, game)
        costs.append(server.cpu_seconds() - before)
    for game in games:
        eager.get(f"{game}review/")
    began = time.monotonic()
    _review(other, own)
    waited, hints = time.monotonic() - began, []
    for _ in range(20):
        board.play("draw")
        began = time.monotonic()
        board.play("hint")
        hints.append(time.monotonic() - began)
    still_waiting = REVIEWS + len(costs) + 1 - Assessment.objects.count()
    return [
        Figure("review_cpu_s", "CPU for a review, median", "s", median(costs), 2),
        Figure("review_wait_s", f"Another's review, behind one player's {REVIEWS}", "s", waited, 5),
        Figure("hint_wait_ms", "  a hint meanwhile, at worst", "ms", 1000 * max(hints), 500),
        Figure("reviews_waiting", "  reviews still waiting afterwards", "", still_waiting, 1, True),
    ]


def _finished(bot: Bot, chance: Random) -> str:
    """Returns the game's address."""
    deal = shuffled_until_winnable(chance)
    line: list[Move] = styles.careless(Position.dealt(deal), chance)
    board = bot.deal(str(deal)).play(*map(str, line), "give-up")
    board.raw.close()
    return f"/play/{board.path.split('/')[-2]}/"


def _review(bot: Bot, game: str) -> None:
    bot.get(f"{game}review/")
    eventually(
        lambda: Assessment.objects.filter(game__key=game.split("/")[2]).exists(), patience=120
    )
    bot.get(f"{game}review/")
