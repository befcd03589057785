"""An input names the board that it was made on, and is set aside if the game has left that."""

import pytest

from game.models import LogRow
from tests.support.deals import QUICK


def log():
    return list(LogRow.objects.order_by("index").values_list("action", flat=True))


@pytest.mark.postgres
def test_kept_inputs_apply_once_from_two_tabs_after_some_were_stored_unanswered(bot):
    closed = bot.deal(QUICK).play("p27")
    mark = closed.status["mark"]
    closed.play("draw", since=mark)
    tabs = [bot.sit(closed.path, closed.page) for _ in range(2)]
    for counter in range(2, 12):
        for tab in tabs:
            tab.raw.send(tab.message("draw", counter, acked=1, since=mark))
    for tab in tabs:
        tab.until(lambda tab=tab: tab.status["acked"] == 11)
        assert "set-aside" not in "".join(tab.frames)
    assert log() == ["p27", *["draw"] * 10]


def test_another_pages_move_sets_aside_those_that_waited_and_the_next_one_works(bot):
    late = bot.deal(QUICK)
    mark = late.status["mark"]
    bot.sit(late.path).play("p27")
    late = bot.sit(late.path, late.page).play("draw", since=mark)
    assert (late.status["did"], log()) == ("set-aside", ["p27"])
    assert late.said == "The game had changed, so your unsent moves were set aside."
    late.play("undo", acked=0, since=late.status["mark"])  # Made before that answer came.
    late.play("draw", since=late.status["mark"])
    assert log() == ["p27", "draw"]


def test_a_move_may_take_an_earlier_pages_moves_for_granted(bot):
    earlier = bot.deal(QUICK)
    mark = earlier.status["mark"]
    earlier.play("draw")
    bot.sit(earlier.path).play("p27", since=mark, after=earlier.page)
    assert log() == ["draw", "p27"]


@pytest.mark.postgres
def test_of_two_pages_that_return_at_once_one_has_all_its_moves_and_the_other_none(bot):
    first = bot.deal(QUICK)
    tabs, mark = [first, bot.sit(first.path)], first.status["mark"]
    for counter in range(1, 6):
        for tab in tabs:
            tab.raw.send(tab.message("draw", counter, acked=0, since=mark))
    for tab in tabs:
        tab.until(lambda tab=tab: tab.status["acked"] == 5)
    assert log() == ["draw"] * 5
    assert len(set(LogRow.objects.values_list("page"))) == 1


def test_neither_a_hint_elsewhere_nor_an_account_moves_the_game_on(new_bot):
    new_bot().sign_up("Mette")
    bot = new_bot()
    board = bot.deal(QUICK).play("draw")
    mark = board.status["mark"]
    bot.sit(board.path).play("hint")
    bot.log_in("Mette")
    bot.sit(board.path, board.page).play("p27", since=mark)
    assert log() == ["draw", "hint:p27", "owner", "p27"]


@pytest.mark.parametrize("played_since", [[], ["p27"]])
def test_a_move_made_on_rows_that_a_restore_took_away_is_set_aside(bot, played_since):
    board = bot.deal(QUICK).play("draw", "draw")
    lost = board.status["mark"]
    LogRow.objects.filter(index=1).delete()
    board = bot.sit(board.path, board.page).play(*played_since)
    assert board.play("draw", since=lost).status["did"] == "set-aside"
    board.play("undo", since=board.status["mark"])
    assert log() == ["draw", *played_since, "undo"]


def test_a_mark_that_makes_no_sense_moves_nothing(bot):
    board = bot.deal(QUICK)
    for fields in ({"since": "1"}, {"since": True}, {"after": []}):
        assert board.play("draw", **fields).status["did"] == "refused"
    for since in (-1, 1, 2**80):
        assert board.play("draw", since=since).status["did"] == "set-aside"
    assert log() == []
