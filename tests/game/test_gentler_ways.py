"""Relaxed games and open pyramids: who gets them, and what they show."""

import pytest

from game import guide
from game.engine.state import Way
from game.models import Game
from players.models import Player
from players.visitors import visitor_of
from races.models import Racer
from races.play.quick import ghosts_for
from tests.support.deals import (
    ORDINARY,
    ORDINARY_LINE,
    QUICK,
    QUICK_LINE,
    TRAP,
    TRAP_MOVE,
    greedy_line,
)
from tests.support.markup import cards_in, codes_in, socket_path, text_of
from tests.support.races import make_room, press
from tests.support.visitors import Visitor, deal_daily, play

BOTH = {"relaxed": "on", "open_pyramid": "on"}
PYRAMID, STOCK = ORDINARY.split()[:28], ORDINARY.split()[28:]
WARNING = "That move loses the game."


def choose(visitor, **switches):
    visitor.post("/play/new/", {"choose": "on", **switches})
    return visitor


def dealt_to(bot, deal, **switches):
    """The page that the form leads to is not drawn."""
    fields = {"csrfmiddlewaretoken": bot.arrive().cookie("csrftoken"), "choose": "on", **switches}
    bot.http.post(f"{bot.server.url}/play/new/", data=fields, follow_redirects=False)
    return bot.deal(deal)


def won(visitor, **switches):
    game = choose(visitor, **switches).game_at(f"/play/?deal={QUICK}")
    return play(game, *QUICK_LINE).game


def test_new_game_remembers_the_way_until_another_is_chosen(guest):
    assert choose(guest, **BOTH).game_at("/").way == Way(True, True)
    guest.post("/play/new/")
    assert guest.game_at("/").way == Way(True, True)
    assert choose(guest, open_pyramid="on").game_at("/").way == Way(is_open=True)
    assert choose(guest).game_at("/").way == Way()


def test_the_dialog_leaves_the_warning_alone_and_a_script_the_level(guest):
    chosen = choose(guest, level="easy", pure_shuffle="on").game_at("/").player.preferences
    sent = {"level": "easy", "pure_shuffle": True}
    assert chosen == sent | {"rules": "danish"} | dict.fromkeys(BOTH, False)
    assert choose(guest).game_at("/").player.preferences == chosen | {"warn": False}
    assert guest.post("/play/new/", {"choose": "on", "level": "cruel"}).status_code == 400
    assert Game.objects.count() == 2


def test_a_typed_deal_follows_the_remembered_way_only_by_switches_that_show(guest):
    assert 'name="relaxed"' not in guest.page("/solve/")
    assert 'name="relaxed" checked' in choose(guest, **BOTH).page("/solve/")
    for switches, way in (({}, Way()), (BOTH, Way(True, True))):
        assert guest.game_at(guest.post("/solve/", {"deal": QUICK, **switches}).url).way == way
    refused = guest.post("/solve/", {"deal": "QH", "relaxed": "on"}).text
    assert ('name="relaxed" checked' in refused, 'name="open_pyramid"' in refused) == (True, False)
    assert "<b>No clock, open pyramid</b>" in guest.page(f"/play/?deal={QUICK}")


def test_the_plain_button_chooses_nothing(guest):
    guest.post("/play/new/", BOTH)
    assert (guest.game_at("/").way, Player.objects.get().preferences) == (Way(), {})


def test_saving_the_settings_leaves_the_way_alone(guest):
    form = {"theme": "dark", "back": "lotus", "warn": "on"}
    choose(guest, warn="on", **BOTH).post("/settings/", form)
    assert Player.objects.get().preferences.items() >= dict.fromkeys([*BOTH, "warn"], True).items()


def test_the_front_page_deals_the_remembered_way_after_a_game_has_ended(bot):
    dealt_to(bot, QUICK, **BOTH).play("give-up")
    board = bot.sit(socket_path(bot.get("/").text))
    assert (board.status["relaxed"], board.status["open"]) == (True, True)
    assert len(set(board.cards.values()) - {"down"}) == 28


def test_the_daily_its_practice_races_challenges_and_the_guide_are_ordinary(guest, clock):
    choose(guest, **BOTH)
    deal_daily("2026-06-01")
    challenge = Visitor().game_at(f"/play/?deal={QUICK}")
    press(guest, make_room(guest, Visitor()), "start")
    guest.post(f"/challenge/{challenge.key}/")
    player = guest.game_at("/").player
    games = [
        guest.start("2026-06-10"),
        guest.game_at(guest.post("/daily/2026-06-01/archive/").url),
        Racer.objects.get(game__player=player).game,
        Game.objects.get(challenge=challenge),
        guide.Guide().open(visitor_of(guest.get("/").wsgi_request), {}),
    ]
    assert [game.way for game in games] == [Way()] * 5


@pytest.mark.parametrize(("first", "later"), [(BOTH, {}), ({}, BOTH)])
def test_playing_on_keeps_the_game_s_own_way(guest, first, later):
    game = choose(guest, **first).game_at(f"/play/?deal={QUICK}")
    play(game, *QUICK_LINE[:3], "give-up")
    address = choose(guest, **later).post(f"{game.get_absolute_url()}play-on/").url
    assert guest.game_at(address).way == game.way == Way(bool(first), bool(first))


@pytest.mark.parametrize("switch", BOTH)
def test_a_gentler_game_is_no_challenge_and_no_recording(guest, switch):
    game = won(guest, **{switch: "on"})
    assert "/challenge/" not in guest.page(game.get_absolute_url())
    assert Visitor().get(f"/challenge/{game.key}/").status_code == 404
    assert ghosts_for(Player.objects.create(guest_key="rival")) == []


def test_a_relaxed_game_has_no_time_in_its_result_or_on_my_page(guest, clock):
    game = choose(guest, relaxed="on").game_at(f"/play/?deal={QUICK}")
    session = play(game, QUICK_LINE[0])
    clock.shift(83)
    result = text_of(play(session, *QUICK_LINE[1:]).result())
    assert (session.game.ms, "Moves 16" in result) == (83_000, True)
    assert "1:23" not in result + guest.reads("/me/")


def test_my_page_keeps_each_way_apart(guest):
    for switches in ({}, {"relaxed": "on"}, {"relaxed": "on"}, BOTH):
        won(guest, **switches)
    play(choose(guest, open_pyramid="on").game_at("/"), "draw")
    page = guest.reads("/me/")
    assert "Played 1 Won 1 " in page
    assert "No clock 2 2 16 Open pyramid 1 0 \N{EN DASH} No clock, open pyramid 1 1 16" in page


def test_the_way_follows_a_log_in_and_is_in_the_download(guest):
    won(guest, open_pyramid="on")
    guest.sign_up("Inge")
    (phone := Visitor()).log_in("Inge")
    phone.post("/play/new/")
    games = phone.download()["games"]
    assert [(game["is_relaxed"], game["is_open"]) for game in games] == [(False, True)] * 3


def test_an_open_pyramid_shows_all_its_cards_and_none_of_the_stock_s(bot):
    board = dealt_to(bot, ORDINARY, **BOTH)
    assert [board.cards[f"p{place}"] for place in range(28)] == PYRAMID
    assert set(codes_in(board.frames[0] + bot.get("/").text)) == set(PYRAMID)
    board.play(*ORDINARY_LINE[:12], "undo", "restart", warn=True)
    drawn = STOCK[: ORDINARY_LINE[:12].count("draw")]
    assert set(codes_in("".join(board.frames) + bot.get("/").text)) == {*PYRAMID, *drawn}


def test_a_covered_card_says_so_and_cannot_be_played_until_it_is_open(bot):
    board = dealt_to(bot, QUICK, open_pyramid="on")
    assert board.text("slot-p15") == "ace of hearts, covered , row 6, place 1"
    assert board.play("p15+p16").said == "Only open cards can be removed."
    assert board.play("p21+p22").text("slot-p15") == "ace of hearts , row 6, place 1"
    assert "covered" in board.play("undo").text("slot-p15")


def test_a_paused_open_pyramid_sends_no_card(bot):
    board = dealt_to(bot, ORDINARY, open_pyramid="on").play("draw", "pause")
    assert set(board.cards.values()) == {"down"}
    assert codes_in(bot.get("/").text + bot.sit(board.path).frames[0]) == []


def test_the_review_of_an_open_pyramid_shows_it(guest):
    game = won(guest, open_pyramid="on")
    assert cards_in(guest.page(f"{game.get_absolute_url()}review/?step=0")) == QUICK.split()[:28]


def test_a_losing_move_is_held_back_until_the_player_insists(bot):
    board = dealt_to(bot, TRAP, relaxed="on")
    for _ in range(2):
        board.play(TRAP_MOVE, warn=True)
        assert (board.status["did"], board.status["moves"]) == ("warned", 0)
        assert WARNING in board.frames[-1]
    assert set(codes_in("".join(board.frames))) == set(TRAP.split()[21:28])
    assert (board.play(TRAP_MOVE).status["moves"], board.said) == (1, "")
    assert WARNING in board.play("undo").play("redo", warn=True).said


def test_inputs_made_before_the_warning_was_seen_are_dropped(bot):
    board = dealt_to(bot, TRAP, relaxed="on").play(TRAP_MOVE, warn=True)
    board.play("stock", "stock", acked=0)
    assert (board.status["moves"], WARNING in board.said) == (0, True)
    assert (board.play("stock").status["moves"], board.said) == (1, "")


def test_a_warning_that_was_never_received_is_given_again(bot):
    board = dealt_to(bot, TRAP, relaxed="on")
    board.send(message := board.message(TRAP_MOVE, 1, warn=True))
    assert WARNING in bot.sit(board.path, board.page).send(message)


def test_a_winning_line_and_a_game_that_is_lost_already_get_no_warning(bot):
    board = dealt_to(bot, ORDINARY, relaxed="on").play(*ORDINARY_LINE, warn=True)
    assert board.status["status"] == "won"
    first, *rest = greedy_line(TRAP)
    board = bot.deal(TRAP).play(first).play(*rest, warn=True)
    assert (first, board.status["moves"]) == (TRAP_MOVE, len(rest) + 1)


def test_only_a_relaxed_game_warns(bot):
    board = dealt_to(bot, TRAP, open_pyramid="on", warn="on")
    assert board.play(TRAP_MOVE, warn=True).status["moves"] == 1
