"""Unranked games, of which the front page keeps one going for each player."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from game import shuffling, solving
from game.engine.deal import Deal
from game.log import NEW_OWNER
from game.models import Game, LogRow
from game.modes import Mode
from players.models import Player
from players.preferences import Preferences

_HAS_MOVES = Exists(LogRow.objects.filter(game=OuterRef("pk")).exclude(action=NEW_OWNER))


class FreePlay(Mode):
    name = "free"

    def open(self, player: Player) -> Game:
        return current_game(player) or _deal(player, _fresh_deal(player), replace=False)


def current_game(player: Player | None) -> Game | None:
    return player.games.filter(is_current=True).first() if player else None


def previous_game(player: Player | None) -> Game | None:
    """The last one played before the current, if it was left unfinished."""
    if player is None:
        return None
    others = player.games.filter(_HAS_MOVES, mode=FreePlay.name, is_current=False)
    game = others.order_by("pk").last()
    return game if game and not game.won_at else None


def new_game(player: Player, deal: Deal | None = None) -> Game:
    return _deal(player, deal or _fresh_deal(player), replace=True)


@transaction.atomic
def resume(game: Game) -> None:
    """Makes an unfinished free game the current one again."""
    _lock(game.player)
    game.player.games.filter(is_current=True).update(is_current=False)
    game.player.games.filter(pk=game.pk, mode=FreePlay.name, won_at=None).update(is_current=True)


def _fresh_deal(player: Player) -> Deal:
    if Preferences.from_stored(player.preferences).pure_shuffle:
        return shuffling.shuffled()
    return solving.winnable_deal()


@transaction.atomic
def _deal(player: Player, deal: Deal, *, replace: bool) -> Game:
    _lock(player)
    if replace:
        player.games.filter(is_current=True).update(is_current=False)
    defaults = {"mode": FreePlay.name, "deal": str(deal)}
    return player.games.get_or_create(is_current=True, defaults=defaults)[0]


def _lock(player: Player) -> None:
    """Two tabs dealing at once take turns."""
    Player.objects.select_for_update(no_key=True).filter(pk=player.pk).first()
