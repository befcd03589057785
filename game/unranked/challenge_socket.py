"""Keeps the table on a challenge's page current."""

from django.template.loader import render_to_string

from game.unranked import challenges
from players.sockets import LiveSocket
from realtime.live import Drawing


class ChallengeSocket(LiveSocket):
    def draw(self) -> Drawing:
        challenge = challenges.open_to_challenge().filter(key=self.route["key"]).first()
        if challenge is None:
            return Drawing(dismissed=[self])
        # A newcomer gets a row by accepting, which may be in another tab.
        player = (self.player or self.visitor.guest()) if self.visitor else None
        context = {
            "game": challenges.game_of(player, challenge),
            "results": challenges.results(challenge),
        }
        html = render_to_string("game/challenge_results.html", context)
        return Drawing({self: {"challenge-results": html}}, challenges.topics(challenge))
