"""Unranked games, of which the front page keeps one going for each player."""

from game.dealing import rated_deals, shuffling, solver_pools
from game.engine.deal import Deal
from game.engine.state import ORDINARY_WAY, Way
from game.models import Game
from game.play import log
from game.solver.difficulty import Level
from players.models import Player, Preferences
from realtime.hub import hub
from storage.transactions import write

MODE = "free"
CONTINUED_MODE = "continued"
_MODES = (MODE, CONTINUED_MODE)
HAS_MOVES = log.has_moves()


def current_or_new_game(player: Player) -> Game:
    if game := current_game(player):
        return game
    return _deal(player, None, MODE, chosen_way(player), replace=False)


def chosen_way(player: Player | None) -> Way:
    preferences = Preferences.from_stored(player.preferences if player else {})
    return Way(preferences.relaxed, preferences.open_pyramid)


def current_game(player: Player | None) -> Game | None:
    return player.games.filter(is_current=True).first() if player else None


def previous_game(player: Player | None) -> Game | None:
    """The last one played before the current: to go back to, or to see the result of."""
    if player is None:
        return None
    others = player.games.filter(HAS_MOVES, mode__in=_MODES, is_current=False)
    return others.order_by("pk").last()


def new_game(
    player: Player, deal: Deal | None = None, mode: str = MODE, way: Way = ORDINARY_WAY
) -> Game:
    return _deal(player, deal, mode, way, replace=True)


def continuation(game: Game) -> Game:
    """A new game of the same deal, for playing on from a review."""
    return new_game(game.player, Deal.parse(game.deal), CONTINUED_MODE, game.way)


def resume(game: Game) -> None:
    """Makes an unfinished free game the current one again."""
    with write(Player(pk=game.player_id)):
        game.player.games.filter(is_current=True).update(is_current=False)
        game.player.games.filter(pk=game.pk, mode__in=_MODES, outcome="").update(is_current=True)
        announce_change(game.player_id)


def topic(player_id: int) -> str:
    """Says that this player's name has changed, or which games they have going."""
    return f"free-play:{player_id}"


def announce_change(player_id: int) -> None:
    hub.publish_from_thread(topic(player_id))


def _fresh_deal(player: Player) -> Deal:
    preferences = Preferences.from_stored(player.preferences)
    if preferences.pure_shuffle:
        return shuffling.shuffled()
    if preferences.level == "any":
        return solver_pools.winnable_deal()
    return rated_deals.take_spare(Level(preferences.level))


def _deal(player: Player, chosen: Deal | None, mode: str, way: Way, *, replace: bool) -> Game:
    deal, is_fresh = chosen or _fresh_deal(player), chosen is None and way == ORDINARY_WAY
    defaults = {"mode": mode, "deal": str(deal), "is_fresh": is_fresh, **way._asdict()}
    with write(player):
        if replace and player.games.filter(is_current=True).update(is_current=False):
            announce_change(player.pk)
        return player.games.get_or_create(is_current=True, defaults=defaults)[0]
