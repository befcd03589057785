"""Free play's side of the game's hooks."""

from collections.abc import Mapping

from game.engine.deal import Deal
from game.models import Game
from game.play.modes import Mode
from game.unranked import challenges, free_play
from players.visitors.visitor import Visitor


class FreePlay(Mode):
    name = free_play.MODE
    has_challenges = True

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game:
        return free_play.current_or_new_game(visitor.stored_player())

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
