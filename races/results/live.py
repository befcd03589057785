"""A race's result, for its page and its pushes."""

from django.template.loader import render_to_string

from players.models import Player
from players.sockets import LiveSocket
from races.display import race_state
from races.lobby import rooms
from races.models import Race
from realtime.live import Drawing, after

REREAD_S, REREAD_WHEN_OVER_S = 4, 60


def context(race: Race, player: Player | None) -> dict[str, object]:
    result = race_state.result_of(race)
    return {
        "race": race,
        "round": result,
        "own": result.entry_of(player.pk if player else None),
        "room": rooms.to_return_to(race, player),
    }


class ResultSocket(LiveSocket):
    def draw(self) -> Drawing:
        if (race := Race.objects.filter(key=self.route["key"]).first()) is None:
            return Drawing(dismissed=[self])
        html = render_to_string("races/standing.html", context(race, self.player))
        topics = [race.topic, race.room.topic] if race.room else [race.topic]
        until = after(REREAD_WHEN_OVER_S if race.is_over else REREAD_S)
        return Drawing({self: {"race-result": html}}, topics, until)
