"""What a board by the classic rules is sent."""

import random

from tests.engine.naive_classic import ClassicTable
from tests.support.classic import ALL_PASSES, DEAL, LINE, PASS, sit_at
from tests.support.deals import ORDINARY, QUICK_LINE
from tests.support.markup import codes_in


def test_no_frame_or_page_holds_a_stock_card_that_has_not_shown(bot):
    chance, board = random.Random(3), sit_at(bot, ORDINARY)
    past, seen = [ClassicTable.dealt(ORDINARY)], set(ORDINARY.split()[:29])
    assert set(codes_in(board.frames[0])) == seen
    while len(seen) < 51:
        frames, step = len(board.frames), chance.random()
        if step < 0.1 and len(past) > 1:
            board.play("undo")
            past.pop()
        elif step < 0.15:
            board.play("pause", "resume", "hint")
        elif step < 0.2:
            board.raw.close()
            board, frames = bot.sit(board.path), 0
            assert set(codes_in(bot.get("/").text)) == seen
        else:
            board.play(move := chance.choice(sorted(past[-1].legal_moves())))
            past.append(past[-1].after(move))
        seen |= set(past[-1].stock[:1])
        assert set(codes_in("".join(board.frames[frames:]))) <= seen
        assert past[-1].in_play().items() <= board.cards.items()
    assert codes_in(board.play("pause").frames[-1]) == []


def test_the_passes_are_counted_and_a_third_recycle_is_refused(bot):
    board = sit_at(bot)
    assert (board.status["rules"], board.text("passes")) == ("classic", "1 of 3")
    board.play(*PASS)
    assert "s" not in board.cards
    assert "Turn the waste over" in board.text("slot-stock")
    board.play("stock")
    assert board.text("announcer").endswith("Pass 2 of 3. On the stock: 8 of diamonds.")
    board.play(*ALL_PASSES[25:], "stock")
    assert (board.status["recycles"], board.status["did"]) == (0, "refused")
    assert board.said == "You have had all three passes through the stock."
    board.play(*QUICK_LINE)
    assert board.status["status"] == "won"
    assert "Classic rules" in board.text("panel")


def test_a_board_with_no_move_left_says_so_and_rewinds(bot):
    board, table = sit_at(bot, ORDINARY), ClassicTable.dealt(ORDINARY)
    while moves := table.legal_moves():
        board.play(move := "draw" if "draw" in moves else max(moves))
        table = table.after(move)
    assert board.said.startswith("No pairs or passes are left.")
    board.play("rewind")
    assert board.status["did"] == "rewind"
    assert board.play("hint").status["hint"] != ["undo"]


def test_a_danish_board_is_told_nothing_of_it(bot):
    board = bot.deal(DEAL).play(LINE[0])
    assert board.status["did"] == "refused"
    assert not {"slot-s", "passes"} & board.regions.keys()
    assert not any(word in board.frames[0] for word in ('"rules"', '"recycles"'))
    assert bot.get("/").text.count("classic") == 1  # The choice in New game.
