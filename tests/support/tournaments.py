"""Tournaments, by the same requests as the pages'."""

import csv
import hashlib
import html
import io
import re
from datetime import timedelta
from random import Random

from django.utils import timezone

from game.solver.hints import winning_line
from players.models import Player
from players.names import guest_name
from races.models import Race, Room
from tests.support.deals import dealt
from tests.support.races import shortest_win
from tests.support.visitors import play

SETTINGS = {"name": "", "starts_at": "", "round_count": 2, "minutes": 5, "level": "easy"}


def any_win(deal):
    """Found far sooner than the shortest."""
    return [str(move) for move in winning_line(dealt(deal))]


def table_in(markup):
    """Each line's place, name and points, on the screen, a phone or the result page."""
    rows = re.findall(
        r'data-rank="(\d+)" data-points="(\d+)".*?class="name">(?:<em>)?([^<]*)', markup, re.S
    )
    return [(int(place), html.unescape(name).strip(), int(points)) for place, points, name in rows]


def rows_in(file, separator=None):
    text = file.decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=separator or re.search("[,;]", text)[0]))


def table_in_csv(file):
    return [(int(place), name, int(points)) for place, name, points, *_ in rows_in(file)[1:]]


def seat_a_crowd(count):
    """In the newest room, with no sockets but as if they were there."""
    room, until = Room.objects.latest("pk"), timezone.now() + timedelta(minutes=10)
    for number in range(count):
        key = hashlib.sha256(str(number).encode()).hexdigest()
        player = Player.objects.create(guest_key=key, name=guest_name(key))
        nickname = {0: "Wilhelmine Mommsen-Worms", 1: "Bo"}.get(number, "")
        room.seats.create(player=player, nickname=nickname, here_until=until)


def play_part_of_a_round(seed):
    """Two win the newest race, and a dozen get some of the way."""
    race, chance = Race.objects.latest("pk"), Random(seed)
    line, games = shortest_win(race.deal), list(race.unfinished_games().order_by("pk"))
    for index, game in enumerate(chance.sample(games, min(14, len(games)))):
        play(game, *(line if index < 2 else line[: chance.randrange(1, len(line) // 2)]))
