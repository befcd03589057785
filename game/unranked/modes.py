"""Free play as a game mode."""

from collections.abc import Mapping
from functools import partial

from game.engine.state import GameState
from game.engine.view import View
from game.models import Game
from game.play import log
from game.play.modes import Display, Mode, Panel, invitation_for
from game.unranked import challenges, free_play
from players.visitors import Visitor
from realtime.hub import hub

LONGEST_BREAK_MS = 60_000  # In all, for a game to stay fresh. A break is time to plan.


class FreeDisplay(Display):
    remark_template = "game/snippets.html#way_back"

    def panel(self, game: Game) -> Panel:
        if game.outcome:
            return Panel(partial(_result_context, game), challenges.topics(game.challenge or game))
        daily = invitation_for(game.player)
        if daily and daily.is_running:
            return Panel(lambda: {"running": daily}, [free_play.topic(game.player_id)], daily.until)
        return Panel()

    def announce(self, game: Game, state: GameState) -> None:
        if state.has_ended:
            hub.publish(free_play.topic(game.player_id))


class FreePlay(Mode):
    name = free_play.MODE
    display = FreeDisplay()
    has_challenges = True
    page_moves_on = True

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game:
        return free_play.current_or_new_game(visitor.stored_player())

    def record_ending(self, game: Game, view: View) -> None:
        if game.is_fresh and log.span_ms(game) - game.credit_ms > game.ms + LONGEST_BREAK_MS:
            game.is_fresh = False
            game.save(update_fields=["is_fresh"])


class Continued(FreePlay):
    """Begun halfway, so its result can't be compared with a friend's."""

    name = free_play.CONTINUED_MODE
    has_challenges = False


def _result_context(game: Game) -> dict[str, object]:
    if not game.challenge_id and not Game.objects.filter(challenge=game).exists():
        return {}
    results = challenges.results(game.challenge or game)
    return {"results": results if len(results) > 1 else []}
