"""One press takes a stuck unranked game back to the move that decided it, and says why."""

import pytest

from game.engine.moves import IllegalMove
from game.engine.scoring import HINT_PENALTY_MS
from game.live import panels
from game.play.session import GameSession
from realtime import limits
from storage.threads import in_thread
from tests.support.deals import LATE_SLIP, TRAP, TRAP_MOVE, UNWINNABLE, dealt, greedy_line, played
from tests.support.markup import codes_in
from tests.support.visitors import deal_daily, play

LINE = greedy_line(LATE_SLIP)
BEFORE_THE_SLIP = played(dealt(LATE_SLIP), LINE[:-1])


def told_why(board):
    board.until(lambda: "remov" in board.said)
    return board.said


def stuck(guest, deal=LATE_SLIP):
    return play(guest.game_at(f"/play/?deal={deal}"), *greedy_line(deal))


def test_one_press_costs_a_hint_and_a_rewind(guest, clock):
    state = play(stuck(guest), "rewind").state
    assert state.position == BEFORE_THE_SLIP
    assert state.score(0) == (HINT_PENALTY_MS, len(LINE) + 2, 1, 1)


def test_the_hint_is_paid_for_once(guest, clock):
    state = play(stuck(guest), "rewind", "redo", "rewind").state
    assert state.score(0) == (HINT_PENALTY_MS, len(LINE) + 4, 1, 2)


def test_a_press_that_got_as_far_as_the_hint_is_finished_when_it_is_sent_again(guest, settings):
    session = stuck(guest)
    settings.LIMITS = {"MOVES_PER_GAME": len(LINE) + 1}
    with pytest.raises(limits.OverLimit):
        play(session, "rewind")
    settings.LIMITS = {}
    assert GameSession(session.game, session.page).applied == len(LINE)
    assert play(session, "rewind").state.moves == len(LINE) + 2


def test_a_deal_that_could_never_be_won_gets_the_hint_alone(guest):
    deal = UNWINNABLE[0]["deal"]
    state = play(stuck(guest, deal), "rewind").state
    assert (str(state.hint), state.moves) == ("lost:0", len(greedy_line(deal)) + 1)


def test_a_game_that_is_lost_but_not_stuck_gives_nothing_away(guest):
    with pytest.raises(IllegalMove, match="nothing to rewind"):
        play(guest.game_at(f"/play/?deal={TRAP}"), TRAP_MOVE, "rewind")


def test_the_daily_needs_its_hint_first_and_its_practice_does_not(guest, clock):
    for day in ("2026-06-10", "2026-06-01"):
        deal_daily(day, LATE_SLIP)
    with pytest.raises(IllegalMove, match="nothing to rewind"):
        play(guest.start("2026-06-10"), *LINE, "rewind")
    practice = guest.game_at(guest.post("/daily/2026-06-01/archive/").url)
    assert play(practice, *LINE, "rewind").state.position == BEFORE_THE_SLIP


def test_the_line_outlasts_a_reload_and_a_pause_but_not_the_next_move(bot):
    board = bot.deal(LATE_SLIP).play(*LINE, "rewind")
    line = told_why(board)
    assert told_why(bot.sit(board.path)) == line
    assert (board.play("pause").said, board.play("resume").said) == ("", line)
    assert board.play("stock").said == ""
    assert board.play("undo").said == ""


def test_a_lost_game_is_explained_after_its_hint_without_showing_a_card(bot):
    board = bot.deal(TRAP).play(TRAP_MOVE, "hint", "rewind")
    told_why(board)
    assert set(codes_in("".join(board.frames))) == {TRAP.split()[15], *TRAP.split()[21:28]}


@pytest.fixture
def line_for(monkeypatch):
    """Gives the line that a socket would end up with, or None if the coach wasn't asked."""

    async def ask(session, answer):
        asked = []

        def explanation(game):
            asked.append(game)
            return answer()

        monkeypatch.setattr(panels, "explain_rewind", explanation)
        line = panels.RewindLine("en", session, ("", ""))
        line.draw([])
        return line.request() if asked else None

    return ask


async def test_a_ranked_game_s_rewind_gets_no_line(guest, clock, line_for):
    await in_thread(deal_daily, "2026-06-10", TRAP)
    game = await in_thread(guest.start, "2026-06-10")
    session = await in_thread(play, game, TRAP_MOVE, "hint", "rewind")
    assert await line_for(session, lambda: "Why") is None


async def test_the_rewind_stands_without_a_line_when_the_solver_is_busy(guest, line_for):
    session = await in_thread(lambda: play(stuck(guest), "rewind"))
    assert await line_for(session, lambda: "Why") == "Why"
    assert await line_for(session, lambda: limits.SOLVER_QUEUE.check(10**6)) == ""
