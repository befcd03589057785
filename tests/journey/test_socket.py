"""A step over the real server's sockets."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from game.engine.cards import CARDS_BY_CODE
from game.engine.moves import parse_move
from game.models import Game
from game.rendering.words import card_name, rank_name
from game.solver.knowledge import Knowledge
from players.models import Player
from realtime.consumer import Close
from tests.engine.naive import NaiveTable
from tests.support.journey import FACE_DOWN_PUZZLE, STEPS, reach, stuck_line
from tests.support.markup import codes_in, socket_path, status_in


def sit(bot, number):
    bot.post("/play/new/")
    reach(Player.objects.get(), number)
    return bot.sit(socket_path(bot.get(f"/journey/{number}/").text))


def test_a_socket_deals_no_step_that_is_not_open(bot):
    bot.get("/journey/1/")
    for query in ("step=2", "step=0", "step=en", ""):
        assert bot.connect(f"/ws/start/step/?{query}&page=abcdefgh").close_code() == Close.GONE
    assert not Player.objects.exists()


@pytest.mark.postgres
def test_a_step_opened_in_two_tabs_at_once_is_one_game(bot):
    path = socket_path(bot.get("/journey/1/").text)
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(bot.sit, [path, path])
    assert Game.objects.count() == 1
    first.play("hint")
    second.until(lambda: "a win gives one star" in second.text("remark"))
    bot.post("/journey/1/again/")
    second.until(lambda: "You have begun this step again" in second.text("panel"))


def test_no_warning_gives_a_puzzle_away(bot):
    board = sit(bot, 3).play(STEPS[3].tempting, warn=True)
    assert (board.status["did"], status_in(board.frames[0])["relaxed"]) == ("remove", True)


def test_a_stuck_step_offers_a_new_try_and_a_rewind_costs_stars(bot):
    board = sit(bot, 3).play(*stuck_line(3))
    assert "New try" in board.said
    assert "a win gives one star" in board.play("rewind").text("remark")


@pytest.mark.parametrize("step", [STEPS[1], FACE_DOWN_PUZZLE], ids=["deal", "puzzle"])
def test_no_page_or_frame_holds_a_card_that_is_not_on_show(bot, step):
    table = NaiveTable(step.deal)
    for move in step.opening.split():
        table = table.after(move)
    board = sit(bot, step.number)
    shown = {board.cards["discard"]} if step.opening else set()
    for move in step.line.split()[:8]:
        shown |= {*table.open_cards().values(), *table.waste}
        traffic = bot.get(f"/journey/{step.number}/").text + "".join(board.frames)
        named = {code for code, card in CARDS_BY_CODE.items() if card_name(card) in traffic}
        assert set(codes_in(traffic)) == named == shown
        board.play(move, "undo", "redo")
        table = table.after(move)


def test_a_puzzles_clues_list_the_spares_and_only_the_values_that_lie_face_down(bot):
    step = FACE_DOWN_PUZZLE
    board, state = sit(bot, step.number), step.first_state()
    for move in step.line.split()[:-1]:
        spares, hidden = (
            re.findall('aria-label="(.*?)"', row)
            for row in board.regions["clues"].split("</dd>")[:2]
        )
        position = state.position
        assert spares == [card_name(card) for card in sorted(position.waste + position.stock)]
        assert hidden == [rank_name(value) for value in Knowledge.of(state).missing]
        board.play(move)
        state = state.after(parse_move(move), 0)
