"""Gives a guest's games to the account that they logged in to."""

from game.play import log
from game.review import sightings
from game.unranked.free_play import current_game
from players.models import Player


def hand_over_games(guest: Player, account: Player, **_signal: object) -> None:
    unfinished = list(guest.games.select_for_update(no_key=True).filter(outcome=""))
    if guests_game := current_game(guest):
        # Merely opening the front page on a new device must not push aside a game in progress.
        if guests_game.log.exists():
            account.games.filter(is_current=True).update(is_current=False)
        elif current_game(account):
            guest.games.filter(is_current=True).update(is_current=False)
    for game in unfinished:
        log.append_new_owner(game)
    guest.games.update(player=account)
    sightings.note(account, *guest.sightings.values_list("deal", flat=True))
