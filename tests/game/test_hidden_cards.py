"""Two deals that differ only in unseen cards must give the same pages and frames."""

import re

from tests.engine.naive import NaiveTable
from tests.support.deals import ORDINARY, ORDINARY_LINE
from tests.support.markup import cards_in

LINE = ORDINARY_LINE[:12]
MOVES = [*LINE, "undo", "redo", "p27", "pause", "resume", "restart"]
# What differs between any two games: tokens, keys, guest names and the time.
INCIDENTAL = re.compile(r'value="\w{64}"|[0-9a-f]{20}|"ms":\d+|data-clock>[\d:]+|as <b>.*?</b>')


def traffic(bot, deal):
    board = bot.deal(deal).play(*MOVES)
    page = bot.get(board.path.replace("/ws/game/", "/play/")).text
    return [INCIDENTAL.sub("", text) for text in (page, bot.get("/").text, *board.frames)]


def test_unseen_cards_leave_no_trace(new_bot):
    first = traffic(new_bot(), ORDINARY)
    table, seen = NaiveTable(ORDINARY), set()
    for move in LINE:
        seen |= {*table.open_cards().values(), *table.waste}
        table = table.after(move)
    seen |= {*table.open_cards().values(), *table.waste}
    assert set(cards_in("".join(first))) == seen
    unseen = [card for card in ORDINARY.split() if card not in seen]
    assert len(unseen) > 30
    swapped = dict(zip(unseen, reversed(unseen), strict=True))
    twin = " ".join(swapped.get(card, card) for card in ORDINARY.split())
    assert traffic(new_bot(), twin) == first


def test_a_paused_game_sends_no_card(bot):
    board = bot.deal(ORDINARY).play("p24", "draw", "draw", "pause")
    assert cards_in(bot.get("/").text + bot.sit(board.path).frames[0]) == []
