"""Stores the trophies that a player has earned, shows them, and announces each once."""

from collections.abc import Collection
from typing import NamedTuple

from leaderboard.models import Grant
from players.models import Player
from profiles.trophies.catalogue import TROPHIES, Trophy
from profiles.trophies.record import Record
from storage.transactions import write

SUGGESTED = 3
# The attempt that earned one may be set aside at a log-in. If not, the account earns it too.
_FEATS = {"clean-daily", "full-skill", "silver", "gold", "par"}


class Shelf(NamedTuple):
    earned: list[Trophy]
    suggested: list[Trophy]
    folded_away: list[Trophy]  # Or a newcomer's page would be a wall of outlines.
    total: int = len(TROPHIES)


def shelf_of(player: Player | None) -> Shelf:
    held = bring_up_to_date(player) if player else set()
    earned = [trophy for trophy in TROPHIES if trophy.name in held]
    missing = [trophy for trophy in TROPHIES if trophy.name not in held]
    return Shelf(earned, missing[:SUGGESTED], missing[SUGGESTED:])


def bring_up_to_date(player: Player) -> set[str]:
    """Stores the trophies that are due, and returns the names of all that the player has."""
    held = set(player.grants.values_list("trophy", flat=True))
    due = _due(player, held)
    Grant.objects.store([player.pk], due)
    return held | due


def take_news(player: Player) -> list[Trophy]:
    """Returns the unannounced trophies, the rarest first, and marks them as announced."""
    held = dict(player.grants.values_list("trophy", "is_announced"))
    due = _due(player, held)
    if not due and all(held.values()):
        return []
    with write(player):
        Grant.objects.store([player.pk], due)
        waiting = player.grants.filter(is_announced=False)
        names = set(waiting.values_list("trophy", flat=True))
        waiting.update(is_announced=True)
    return [trophy for trophy in reversed(TROPHIES) if trophy.name in names]


def merge(guest: Player, account: Player) -> None:
    bring_up_to_date(guest)
    held = bring_up_to_date(account)
    told = guest.grants.filter(is_announced=True).values("trophy")
    account.grants.filter(trophy__in=told).update(is_announced=True)
    guest.grants.exclude(trophy__in=held | _FEATS).update(player=account)


def export(player: Player) -> dict[str, object]:
    bring_up_to_date(player)
    fields = ("trophy", "granted_at", "is_announced")
    return {"trophies": player.grants.order_by("granted_at", "trophy").values(*fields)}


def _due(player: Player, held: Collection[str]) -> set[str]:
    record = Record(player)
    return {each.name for each in TROPHIES if each.name not in held and each.is_earned_by(record)}
