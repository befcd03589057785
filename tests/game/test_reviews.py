import re

import pytest

from game.models import Game
from game.review import recordings
from game.solver.verdict import can_win
from tests.support.deals import (
    ORDINARY,
    ORDINARY_LINE,
    QUICK,
    QUICK_LINE,
    UNWINNABLE,
    dealt,
    greedy_line,
    played,
)
from tests.support.jobs import do_jobs
from tests.support.server import Server
from tests.support.stored import query
from tests.support.visitors import Visitor, play
from tests.support.waiting import eventually

LOSING = greedy_line(ORDINARY)
FATAL = next(n for n in range(99) if not can_win(played(dealt(ORDINARY), LOSING[: n + 1])))


@pytest.fixture
def given_up(guest):
    game = guest.game_at(f"/play/?deal={ORDINARY}")
    play(game, *LOSING, "give-up")
    return game.get_absolute_url()


def once_solved(guest, path):
    guest.page(path)
    do_jobs()
    page = guest.page(path)
    assert "Looking for the shortest win" not in page
    assert "Working out" not in page
    return page


def test_a_review_opens_at_the_move_that_lost_the_game_and_marks_the_stranded_card(guest, given_up):
    page = guest.page(f"{given_up}review/")
    assert f'data-step="{FATAL}" data-can-win="true"' in page
    assert set(re.findall(r'data-slot="(\w+)"[^>]* data-wrong', page)) == set(
        LOSING[FATAL].split("+")
    )
    assert re.search(
        r"Removing the .* lost the game\. It left the .* without a partner\.</p> <p>Better: ", page
    )
    assert 'data-stranded><span class="card" data-card="3C"' in page
    lost = guest.page(f"{given_up}review/?step={FATAL + 1}")
    assert 'data-can-win="false"' in lost
    assert ["Play on from here <small>already lost" in each for each in (page, lost)] == [
        False,
        True,
    ]


@pytest.mark.parametrize("retreat", [["hint", "rewind"], ["restart"], ["restart", "undo"]])
def test_a_review_opens_at_the_losing_move_even_if_it_was_taken_back(guest, retreat):
    game = guest.game_at(f"/play/?deal={ORDINARY}")
    play(game, *LOSING[: FATAL + 2], *retreat, "give-up")
    review = f"{game.get_absolute_url()}review/"
    assert f'data-step="{FATAL}"' in guest.page(review)
    assert "Nothing had gone wrong" not in guest.page(f"{review}?step=999")


def test_the_timeline_shows_where_the_time_went(guest, clock):
    game = guest.game_at(f"/play/?deal={QUICK}")
    for number, move in enumerate(QUICK_LINE):
        clock.shift(30 if number == 5 else 3)
        play(game, move)
    bars = re.search(r'class="bars" d="(.*?)"', guest.page(f"{game.get_absolute_url()}review/"))[1]
    heights = dict(re.findall(r"M(\d+) 30v-([\d.]+)", bars))
    assert (heights.pop("5"), set(heights.values())) == ("30.0", {"3.0"})


def test_a_senseless_step_still_shows_the_game(guest):
    game = play(guest.game_at(f"/play/?deal={QUICK}"), "draw", "give-up").game
    for step in ("-1", "x", "²", "9" * 5000, "999"):
        assert 'id="review"' in guest.page(f"{game.get_absolute_url()}review/?step={step}")


def test_playing_on_starts_an_unranked_game_from_that_position_which_can_be_won(guest, given_up):
    game = guest.game_at(guest.post(f"{given_up}play-on/", {"step": FATAL}).url)
    assert guest.game_at("/") == game
    assert play(game).state.position == played(dealt(ORDINARY), LOSING[:FATAL])
    while not (session := play(game, "hint")).state.position.after(session.state.hint.move).is_won:
        play(game, str(session.state.hint.move))
    assert "You won!" in play(game, str(session.state.hint.move)).result()


def test_only_the_owner_of_an_ended_game_may_look_back(guest, given_up):
    unfinished = guest.game_at(f"/play/?deal={QUICK}").get_absolute_url()
    for visitor, game in ((Visitor(), given_up), (guest, unfinished)):
        for page in ("review/", "skill/", "solution/"):
            assert visitor.get(game + page).status_code == 404, page
        assert visitor.post(f"{game}play-on/").status_code == 404


def test_a_game_that_was_given_up_takes_no_more_moves(bot):
    board = bot.deal(ORDINARY).play("draw", "give-up")
    assert (board.status["status"], "Where did it go wrong?" in board.text("panel")) == (
        "given-up",
        True,
    )
    assert (board.play("undo").said, board.status["moves"]) == ("This game has been given up.", 1)


def test_a_deal_typed_in_danish_is_solved_at_an_address_without_cards(guest):
    danish = str.maketrans({"A": "Es", "J": "B", "Q": "D", "T": "10", "D": "R", "C": "K"})
    address = guest.post("/solve/", {"deal": QUICK.translate(danish).lower(), "solve": ""}).url
    assert address == f"/play/{Game.objects.get(deal=QUICK).key}/solution/"
    assert "The shortest win: 16 moves" in once_solved(guest, address)
    assert "The pyramid is empty" in guest.page(f"{address}?step=16")


def test_a_hopeless_typed_deal_is_called_so(guest):
    address = guest.post("/solve/", {"deal": UNWINNABLE[0]["deal"], "solve": ""}).url
    assert "could never be won" in once_solved(guest, address)


@pytest.mark.slow
def test_a_full_queue_is_politely_refused_while_hints_and_moves_go_on(new_bot, tmp_path):
    with Server(tmp_path, PYRAMIDE_LIMIT_PAR_QUEUE="1") as server:
        bot = new_bot(server)
        bot.post("/solve/", deal=QUICK, solve="")
        (slow,) = eventually(server.solver_processes)
        slow.suspend()  # As if that deal took for ever.
        try:
            refusals = [bot.post("/solve/", deal=each["deal"], solve="") for each in UNWINNABLE[:2]]
            assert (refusals[-1].status_code, "Try again shortly" in refusals[-1].text) == (
                429,
                True,
            )
            board = bot.deal(ORDINARY).play("hint", *ORDINARY_LINE)
            assert board.status["status"] == "won"
            par = bot.connect(board.path.replace("/ws/game/", "/ws/play/") + "par/?lang=en")
            assert "Try again shortly" in par.receive()
        finally:
            slow.resume()
        stored = "SELECT 1 FROM game_solution WHERE par = 64"
        eventually(lambda: query(server, stored), patience=120)  # At low priority.
        par.until(lambda: 'data-par="64"' in par.regions["game-par"])


def test_reviews_are_kept_up_to_a_total_length(monkeypatch):
    def judged(deal, steps):
        return recordings.Recording(deal, steps * 10_000, [])

    monkeypatch.setattr(recordings, "_judged", judged)
    kept = [recordings.recording_of_computer(each["deal"], ()) for each in UNWINNABLE[:3]]
    assert recordings.recording_of_computer(kept[2].deal, ()) is kept[2]
    assert recordings.recording_of_computer(kept[0].deal, ()) is not kept[0]
    recordings.recording_of_computer.cache_clear()


def test_a_game_given_up_too_soon_goes_on_from_its_end_and_its_clock_waits(guest, clock):
    game = guest.game_at(f"/play/?deal={ORDINARY}")
    position = play(game, *ORDINARY_LINE[:9], "give-up").state.position
    assert "could still be won" in guest.page(f"{game.get_absolute_url()}review/")
    again = guest.game_at(guest.post(f"{game.get_absolute_url()}play-on/").url)
    clock.shift(20)
    play(again, "pause", "resume")
    clock.shift(20)
    view = (session := play(again)).view()
    assert (session.state.position, view.clock_runs, view.score.ms) == (position, False, 0)
    play(session, ORDINARY_LINE[9], "pause", "resume")
    clock.shift(7)
    assert play(session, *ORDINARY_LINE[10:]).game.ms == 7000
    assert f"of {len(ORDINARY_LINE)}" in guest.reads(f"{again.get_absolute_url()}review/")
    assert "Free play 10 June, played on 0:07" in guest.reads("/me/")


@pytest.mark.slow
def test_players_waiting_for_hard_deals_hold_up_nobody_else(new_bot, tmp_path):
    with Server(tmp_path) as server:
        bots = [new_bot(server) for _ in range(20)]
        for bot in bots:
            bot.post("/settings/", theme="auto", back="dunes", level="hard")
        bots[0].post("/play/new/")
        (rating,) = server.solver_processes()
        rating.suspend()
        try:
            sockets = [bot.connect("/ws/start/free/?page=12345678") for bot in bots[1:]]
            eventually(lambda: any(each.raw.close_code == 4429 for each in sockets))
            assert new_bot(server).deal(QUICK).play("hint", *QUICK_LINE).status["status"] == "won"
        finally:
            rating.resume()
