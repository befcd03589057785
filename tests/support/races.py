"""Rooms and races: by the page's requests and sockets, or by the functions behind them."""

import re
from datetime import timedelta

from django.db.models import F
from django.template.loader import render_to_string
from django.utils import timezone

from game.engine.deal import Deal
from game.models import Game
from game.play.session import GameSession
from game.solver.solution import best_line
from races import rooms
from races.display.room_views import Presenter, Viewer
from races.models import Race, Room
from races.play import actions, rounds
from races.play.quick import WAIT
from races.play.quick import enter as enter_quick_race
from races.templatetags.races import own_rating, race_record
from tests.support.deals import QUICK
from tests.support.markup import text_of
from tests.support.trophies import player_of
from tests.support.visitors import Visitor


def make_room(visitor, *others):
    """For players in the test's own process. Returns the room's address."""
    address = visitor.post("/race/").url
    for other in others:
        press(other, address, "join")
    return address


def take_seat(room, nickname):
    """A newcomer, as joining under that name leaves them, in a quarter of the time."""
    visitor = Visitor()
    until = timezone.now() + rooms.LEASE
    room.seats.create(player=player_of(visitor), nickname=nickname, here_until=until)
    return visitor


def press(visitor, address, word, **fields):
    """Returns the refusal, if there was one."""
    fields["do"] = word
    return visitor.post(f"{address}act/", fields, headers={"HX-Request": "true"}).text


def stored_player(visitor):
    return visitor.player or player_of(visitor)


def games_in(room):
    """Of its latest race, by player."""
    games = Game.objects.filter(racers__race=room.races.last(), racers__is_ghost=False)
    return {game.player_id: game for game in games}


def do(visitor, address, word):
    """What pressing the button does, without the request."""
    actions.perform(rooms.find(address), stored_player(visitor), word, None)


def in_room(visitor, address, *, is_screen=False):
    """The regions that the room's page holds and its socket sends. The rest is dear to draw."""
    player = visitor.player
    viewer = Viewer(player and player.pk, "en", is_screen)
    return " ".join(Presenter(rooms.find(address), {viewer}).regions_for(viewer).values())


def said_in_room(visitor, address, **options):
    return text_of(in_room(visitor, address, **options))


def own_game(visitor, address):
    """In the room's latest race. Its cards have reached the player, as if on a board."""
    race = Race.objects.filter(room__code=address.split("/")[2]).latest("pk")
    own = visitor.player.games.filter(racers__race=race, racers__is_ghost=False)
    return GameSession(own.order_by("outcome", "pk").first()).game


def quick(visitor, **fields):
    return visitor.post("/race/quick/", fields).url


def seek_rival(visitor):
    """What `quick` does when there is no recording to offer, without the request."""
    room = enter_quick_race(stored_player(visitor), WAIT)
    rounds.start_if_ready(room)
    return room.get_absolute_url()


def record_of(visitor):
    """The text of My page's part on races."""
    return text_of(render_to_string("races/record.html", race_record(visitor.player)))


def rating_of(visitor):
    """As My page has it. The rest of that page is dear to draw."""
    part = render_to_string("races/own_rating.html", own_rating(visitor.player))
    found = re.search(r'data-rating="(\d+)"', part)
    return found and int(found[1])


def game_path(markup):
    return re.search(r"/ws/game/\w+/", markup)[0]


def enter(bot, address):
    """Opens the room's page and its socket, as a browser does."""
    bot.get(address)
    room = bot.connect(f"/ws{address}?lang=en")
    room.receive()
    return room


def gather(*bots):
    """Returns the room's address and each bot's socket in it."""
    address = bots[0].post("/race/").url.path
    return address, [enter(bot, address) for bot in bots]


def summoned(bot, room):
    """Waits to be given a board, and sits down at it."""
    room.until(lambda: "/ws/game/" in room.regions["room-summons"])
    return bot.sit(game_path(room.regions["room-summons"]))


def store_race(deal=QUICK, seconds_ago=30):
    """Of a known deal, in the newest room. Returns the room."""
    room = Room.objects.latest("pk")
    with rounds.starting(room):
        race = rounds.begin(room, deal, rooms.present(room))
        earlier = rounds.LEAD + timedelta(seconds=seconds_ago)
        Race.objects.filter(pk=race.pk).update(starts_at=F("starts_at") - earlier)
        Game.objects.filter(racers__race=race).update(
            created_at=F("created_at") - earlier, deadline=F("deadline") - earlier
        )
    return room


def begin_without_countdown(host, *args, **options):
    room = store_race(*args, **options)
    # Without Redis, the server hears nothing from this process, and would be slow to notice.
    host.post(f"{room.get_absolute_url()}act/", do="wait")


def shortest_win(deal):
    return [str(move) for move in best_line(Deal.parse(deal))[0]]


def rivals_in(room):
    """Cards left and moves, in the order of the seats."""
    markup = "".join(room.regions.get(f"rival-{number}", "") for number in range(12))
    found = re.findall(r'data-left="(\d+)".*?(\d+) moves?<', markup)
    return [(int(left), int(moves)) for left, moves in found]


def members_in(markup):
    """Each one's name, marks and points."""
    rows = re.findall(r'<tr data-member([^>]*) data-points="(\d+)">.*?"name">([^<]*)', markup, re.S)
    return [
        (name.strip(), marks.replace("data-", "").strip(), int(points))
        for marks, points, name in rows
    ]
