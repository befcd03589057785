"""A player's steps, when they log in and when they download their data."""

from itertools import groupby
from operator import attrgetter

from game.play import log
from journey.play import games
from journey.play.progress import Progress, keep_best
from players.models import Player


def export_steps(player: Player, **_signal: object) -> dict[str, object]:
    return {"journey": list(player.step_results.order_by("step").values("step", "stars"))}


def hand_over_steps(guest: Player, account: Player, **_signal: object) -> None:
    """The games are the account's by now, so it may have two running at one step."""
    keep_best(account.pk, Progress.of(guest).stars)
    running = games.unfinished(account).annotate(has_moves=log.has_moves())
    # Merely opening a step on a new device must not push aside a game in progress.
    for _deal, tries in groupby(running.order_by("deal", "-has_moves", "-pk"), attrgetter("deal")):
        _kept, *others = tries
        for game in others:
            games.give_up(game)
