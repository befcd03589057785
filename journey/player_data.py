"""A player's steps, as profiles/lifecycle.py merges and exports them."""

from itertools import groupby
from operator import attrgetter

from django.utils.translation import gettext_noop

from game.models import Game
from game.play import log
from game.play.session import GameSession
from journey import play
from journey.play import JourneyProgress, keep_best
from journey.steps import step_with
from players import notices
from players.models import Player

_TWO_GAMES = gettext_noop(
    "You had two games of step %(step)s. The one that had come furthest goes on."
)


def export(player: Player) -> dict[str, object]:
    return {"journey": list(player.step_results.order_by("step").values("step", "stars"))}


def merge(guest: Player, account: Player) -> None:
    """The games are the account's by now, so it may have two running at one step."""
    keep_best(account.pk, JourneyProgress.of(guest).stars)
    running = play.unfinished(account).order_by("deal")
    for deal, group in groupby(running, attrgetter("deal")):
        if len(tries := list(group)) > 1:
            _furthest, *others = sorted(tries, key=_how_far, reverse=True)
            aside = account.games.filter(pk__in=[game.pk for game in others])
            aside.update(mode=play.SET_ASIDE_MODE)
            if aside.filter(log.has_moves()).exists():
                notices.leave(account.pk, _TWO_GAMES, step=str(step_with(deal).number))


def _how_far(game: Game) -> tuple[int, ...]:
    state = GameSession(game).state
    return -state.position.left.bit_count(), state.moves, game.pk
