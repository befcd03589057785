"""A player's games, when they log in, change their name, download their data or leave."""

from collections.abc import Iterator

from django.forms.models import model_to_dict

from game.models import Game
from game.play import log
from game.play.modes import MODES
from game.review import sightings
from game.unranked.free_play import announce_change, current_game
from players.models import Player

GAMES_AT_ONCE = 25  # In a download. Each may have 10,000 moves.
LOG_FIELDS = ("action", "at_ms", "credit_ms")


def export_games(player: Player, **_signal: object) -> dict[str, object]:
    watched = player.sightings.values_list("deal", flat=True)
    return {"games": _games_of(player), "deals_watched": watched}


def _games_of(player: Player) -> Iterator[dict[str, object]]:
    related = {name for mode in MODES.values() for name in mode.related}
    ids = list(player.games.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), GAMES_AT_ONCE):
        batch = ids[start : start + GAMES_AT_ONCE]
        logs = log.read_all(batch)
        for game in (
            Game.objects.filter(pk__in=batch).select_related("assessment", *related).order_by("pk")
        ):
            yield {
                "mode": game.mode,
                "is_relaxed": game.is_relaxed,
                "is_open": game.is_open,
                "is_fresh": game.is_fresh,
                "created_at": game.created_at,
                "outcome": game.outcome,
                "ms": game.ms,
                "moves": game.moves,
                "credit_ms": game.credit_ms,
                # Not while it is being played, nor while others still are.
                "deal": game.deal if game.outcome and MODES[game.mode].may_reveal(game) else None,
                "typed_text": game.typed_text,
                "assessment": _assessment_of(game),
                "log": [{name: getattr(row, name) for name in LOG_FIELDS} for row in logs[game.pk]],
            }


def _assessment_of(game: Game) -> dict[str, object] | None:
    found = getattr(game, "assessment", None)
    return model_to_dict(found, ["skill", "luck", "marks"]) if found else None


def update_challenges(player: Player, **_signal: object) -> None:
    announce_change(player.pk)


def hold_games(instance: Player, **_signal: object) -> None:
    """A log that was packed in the middle of its player's deletion would make that fail."""
    log.keep_from_packing(instance.games.all())


def hand_over_games(guest: Player, account: Player, **_signal: object) -> None:
    unfinished = list(guest.games.select_for_update(no_key=True).filter(outcome=""))
    if guests_game := current_game(guest):
        # Merely opening the front page on a new device must not push aside a game in progress.
        if log.has_rows(guests_game):
            account.games.filter(is_current=True).update(is_current=False)
        elif current_game(account):
            guest.games.filter(is_current=True).update(is_current=False)
    for game in unfinished:
        log.append_new_owner(game)
    guest.games.update(player=account)
    announce_change(guest.pk)
    sightings.note(account, *guest.sightings.values_list("deal", flat=True))
