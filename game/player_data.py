"""A player's games, as profiles/lifecycle.py merges, exports and deletes them."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress

from django.db import IntegrityError
from django.forms.models import model_to_dict
from django.utils.translation import gettext_noop

from game.engine.rules import RULES
from game.free_play import announce_change, current_game
from game.models import Assessment, Game, Sighting
from game.play import log
from game.play.modes import MODES
from players import notices
from players.models import Player
from storage.clock import now_ms
from storage.transactions import locked, write

GAMES_AT_ONCE = 25  # In a download. Each may have 10,000 moves.
GAME_FIELDS = "mode is_relaxed is_open is_fresh created_at outcome ms moves credit_ms"
LOG_FIELDS = ("action", "at_ms", "credit_ms")
OWNER_ROWS_AT_ONCE, OWNER_TRIES = 1000, 20
_SET_ASIDE = gettext_noop(
    "Your account’s free game is set aside for the one that you were playing as a guest."
)


def export(player: Player) -> dict[str, object]:
    sightings = player.sightings.order_by("pk")
    watched = [{"deal": each.deal, "rules": each.rules.name} for each in sightings]
    return {"games": _games_of(player), "deals_watched": watched}


def _games_of(player: Player) -> Iterator[dict[str, object]]:
    related = {name for mode in MODES.values() for name in mode.related}
    ids = list(player.games.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), GAMES_AT_ONCE):
        batch = ids[start : start + GAMES_AT_ONCE]
        logs = log.read_all(batch)
        games = Game.objects.filter(pk__in=batch).select_related("assessment", *related)
        for game in games.order_by("pk"):
            assessment = getattr(game, "assessment", None)
            yield {name: getattr(game, name) for name in GAME_FIELDS.split()} | {
                # Not while it is being played, nor while others still are.
                "deal": game.deal if game.outcome and MODES[game.mode].may_reveal(game) else None,
                "rules": game.rules.name,
                "typed_text": game.typed_text,
                "assessment": assessment and _assessment(assessment),
                "log": [{name: getattr(row, name) for name in LOG_FIELDS} for row in logs[game.pk]],
            }


def _assessment(assessment: Assessment) -> dict[str, object]:
    return model_to_dict(assessment, exclude=["game"]) | {"is_current": assessment.is_current}


def follow_change(player: Player) -> None:
    announce_change(player.pk)  # Their challenges show their name.


def lock_games(player: Player) -> None:
    """A move or a packing in the middle of their player's deletion would make that fail."""
    list(locked(player.games.all(), to_delete=True).values_list("pk"))


def merge(guest: Player, account: Player) -> None:
    unfinished = locked(guest.games.filter(outcome=""))
    game_ids = list(unfinished.values_list("pk", flat=True))
    if (guests := current_game(guest)) and (accounts := current_game(account)):
        # Merely opening the front page on a new device must not push aside a game in progress.
        aside = Game.objects.filter(pk=(accounts if log.has_rows(guests) else guests).pk)
        aside.update(is_current=False)
        if aside.filter(log.has_moves()).exists():
            notices.leave(account.pk, _SET_ASIDE)
    for start in range(0, len(game_ids), OWNER_ROWS_AT_ONCE):
        _append_new_owner(game_ids[start : start + OWNER_ROWS_AT_ONCE])
    guest.games.update(player=account)
    announce_change(guest.pk)
    for rules in RULES.values():
        watched = guest.sightings.filter(rules=rules).values_list("deal", flat=True)
        Sighting.note(account, *watched, rules=rules)


def _append_new_owner(game_ids: list[int]) -> None:
    for tries_left in reversed(range(OWNER_TRIES)):
        lengths, at = log.lengths(game_ids), now_ms()
        # On PostgreSQL, a move may take one of the places first.
        with suppress(IntegrityError) if tries_left else nullcontext(), write():
            log.append_all([log.Row(pk, lengths.get(pk, 0), log.NEW_OWNER, at) for pk in game_ids])
            return
