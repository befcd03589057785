"""A player's games, when they log in, change their name or download their data."""

from collections import defaultdict

from game.models import LogRow
from game.play import log
from game.play.modes import MODES
from game.review import sightings
from game.unranked.free_play import announce_change, current_game
from players.models import Player


def export_games(player: Player, **_signal: object) -> dict[str, object]:
    logs = defaultdict(list)
    rows = LogRow.objects.filter(game__player=player).order_by("game", "index")
    for game_id, action, at_ms in rows.values_list("game", "action", "at_ms"):
        logs[game_id].append({"action": action, "at_ms": at_ms})
    related = {name for mode in MODES.values() for name in mode.related}
    games = [
        {
            "mode": game.mode,
            "created_at": game.created_at,
            "outcome": game.outcome,
            "ms": game.ms,
            "moves": game.moves,
            # Not while it is being played, nor while others still are.
            "deal": game.deal if game.outcome and MODES[game.mode].may_reveal(game) else None,
            "typed_text": game.typed_text,
            "log": logs[game.pk],
        }
        for game in player.games.select_related(*related).order_by("pk")
    ]
    return {"games": games, "deals_watched": list(player.sightings.values_list("deal", flat=True))}


def update_challenges(player: Player, **_signal: object) -> None:
    announce_change(player.pk)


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
    announce_change(guest.pk)
    sightings.note(account, *guest.sightings.values_list("deal", flat=True))
