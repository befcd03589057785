"""Two deals that differ only in unseen cards must give the same pages and frames."""

import random
import re

from tests.engine.naive import NaiveTable
from tests.support.deals import KNOWN, ORDINARY, ORDINARY_LINE
from tests.support.markup import codes_in

LINE = ORDINARY_LINE[:12]
MOVES = [*LINE, "undo", "redo", "p27", "pause", "resume", "restart"]
# What differs between any two games: tokens, keys, guest names and the time.
INCIDENTAL = re.compile(
    r'value="\w{64}"|[0-9a-f]{20}|"(?:ms|mark)":\d+|,"probe":true|data-clock>[\d:]+|as <b>.*?</b>'
    r'|name="whose" value="[\w=-]+"'
)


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
    assert set(codes_in("".join(first))) == seen
    unseen = [card for card in ORDINARY.split() if card not in seen]
    assert len(unseen) > 30
    swapped = dict(zip(unseen, reversed(unseen), strict=True))
    twin = " ".join(swapped.get(card, card) for card in ORDINARY.split())
    assert traffic(new_bot(), twin) == first


def test_a_paused_game_sends_no_card(bot):
    board = bot.deal(ORDINARY).play("p24", "draw", "draw", "pause")
    assert codes_in(bot.get("/").text + bot.sit(board.path).frames[0]) == []


def test_no_frame_holds_an_unseen_card_through_undos_restarts_and_reconnects(bot):
    chance, done = random.Random(0), set()
    for known in chance.sample(KNOWN, 2):
        past, future, board = [NaiveTable(known["deal"])], [], bot.deal(known["deal"])
        seen, told = set(past[0].open_cards().values()), set(board.status["seen"].values())
        for _ in range(120):
            [step] = chance.choices(["move", "undo", "redo", "restart", "return"], [80, 9, 4, 2, 5])
            if step == "return":
                board.raw.close()
                board, told = bot.sit(board.path), set()
            elif step == "undo" and len(past) > 1:
                board.play(step)
                future.append(past.pop())
            elif step == "redo" and future:
                board.play(step)
                past.append(future.pop())
            else:
                move = step if step == "restart" else chance.choice(sorted(past[-1].legal_moves()))
                board.play(move)
                past.append(past[0] if move == "restart" else past[-1].after(move))
                future.clear()
            done.add("return" if step == "return" else board.status["did"])
            seen |= {*past[-1].open_cards().values(), *past[-1].waste}
            told |= set(board.status.get("seen", {}).values())
            assert set(codes_in(board.frames[-1])) <= seen == told
            if board.status["status"] == "won":
                break
        board.raw.close()
    assert done >= {"draw", "recycle", "undo", "redo", "restart", "return"}
