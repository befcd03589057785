"""Seeded games by the classic rules, for a board."""

from game.engine.rules import CLASSIC
from game.free_play import socket_for
from tests.support.deals import QUICK, QUICK_LINE, filled

DEAL = filled(" ".join(QUICK.split()[:28]) + " 8D 2C JC 5D")
# The stock's top card goes with an open card and with the waste's.
LINE = ["s+p21", "draw", "s+w", "draw", "w+p22", *QUICK_LINE[1:]]
PASS = ["draw"] * 24
ALL_PASSES = [*PASS, "recycle", *PASS, "recycle", *PASS]


def sit_at(bot, deal=DEAL):
    board = bot.arrive().sit(socket_for(deal, CLASSIC))
    board.path = board.status["socket"]
    return board


async def open_at(table, bot, line=(), deal=DEAL):
    """The page of a game in which the bot has played that line."""
    await table.page.context.request.get("/settings/")
    path = await table.have_played(socket_for(deal, CLASSIC), line, bot)
    await table.open(path.replace("/ws/game/", "/play/"))
