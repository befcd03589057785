"""Free play's side of the game's hooks."""

from collections.abc import Mapping

from django.template.loader import render_to_string

from game.engine.deal import Deal
from game.models import Game
from game.play.modes import Mode, invitation_for
from game.unranked import challenges, free_play
from players.visitors.visitor import Visitor
from realtime.hub import hub


class FreePlay(Mode):
    name = free_play.MODE
    has_challenges = True
    page_moves_on = True

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game:
        return free_play.current_or_new_game(visitor.stored_player())

    def announce_ending(self, game: Game) -> None:
        hub.publish(free_play.topic(game.player_id))

    def remark(self, game: Game) -> str:
        invitation = None if game.outcome else invitation_for(game.player)
        if invitation is None or not invitation.is_running:
            return ""
        return render_to_string("game/way_back.html", {"invitation": invitation}).strip()

    def topics(self, game: Game) -> list[str]:
        has_table = self.has_challenges and game.outcome
        return challenges.topics(game.challenge or game) if has_table else []

    def result_context(self, game: Game) -> dict[str, object]:
        if not game.challenge_id and not Game.objects.filter(challenge=game).exists():
            return {}
        results = challenges.results(game.challenge or game)
        return {"results": results if len(results) > 1 else []}

    def continuation(self, game: Game) -> Game:
        return free_play.new_game(game.player, Deal.parse(game.deal), free_play.CONTINUED_MODE)


class Continued(FreePlay):
    """Begun halfway, so its result can't be compared with a friend's."""

    name = free_play.CONTINUED_MODE
    has_challenges = False
