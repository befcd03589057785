"""Free play's side of the game's hooks."""

from collections.abc import Mapping
from datetime import datetime

from django.template.loader import render_to_string

from game.engine.deal import Deal
from game.engine.view import View
from game.models import Game
from game.play import log
from game.play.modes import Mode, Suggestion, invitation_for
from game.unranked import challenges, free_play
from players.visitors.visitor import Visitor
from realtime.hub import hub

LONGEST_BREAK_MS = 60_000  # In all, for a game to stay fresh. A break is time to plan.


class FreePlay(Mode):
    name = free_play.MODE
    has_challenges = True
    page_moves_on = True

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game:
        return free_play.current_or_new_game(visitor.stored_player())

    def record_ending(self, game: Game, view: View) -> None:
        if game.is_fresh and log.span_ms(game) - game.credit_ms > game.ms + LONGEST_BREAK_MS:
            game.is_fresh = False
            game.save(update_fields=["is_fresh"])

    def announce_ending(self, game: Game) -> None:
        hub.publish(free_play.topic(game.player_id))

    def remark(self, game: Game) -> str:
        running = _running_elsewhere(game)
        return (
            render_to_string("game/way_back.html", {"running": running}).strip() if running else ""
        )

    def topics(self, game: Game) -> list[str]:
        if game.outcome:
            return challenges.topics(game.challenge or game)
        return [free_play.topic(game.player_id)] if _running_elsewhere(game) else []

    def next_change(self, game: Game) -> datetime | None:
        return running.until if (running := _running_elsewhere(game)) else None

    def result_context(self, game: Game) -> dict[str, object]:
        if not game.challenge_id and not Game.objects.filter(challenge=game).exists():
            return {}
        results = challenges.results(game.challenge or game)
        return {"results": results if len(results) > 1 else []}

    def continuation(self, game: Game) -> Game:
        deal = Deal.parse(game.deal)
        return free_play.new_game(game.player, deal, free_play.CONTINUED_MODE, game.way)


class Continued(FreePlay):
    """Begun halfway, so its result can't be compared with a friend's."""

    name = free_play.CONTINUED_MODE
    has_challenges = False


def _running_elsewhere(game: Game) -> Suggestion | None:
    """Asked once for each fetch of the game, although three hooks need it."""
    if "invitation" not in game.__dict__:
        game.__dict__["invitation"] = None if game.outcome else invitation_for(game.player)
    invitation: Suggestion | None = game.__dict__["invitation"]
    return invitation if invitation and invitation.is_running else None
