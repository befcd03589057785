"""Stores the trophies that a player's records have earned, and hands each out once as news."""

from collections.abc import Collection

from leaderboard.models import Grant
from leaderboard.trophies.catalogue import TROPHIES, Trophy
from leaderboard.trophies.record import Record
from players.models import Player
from storage.transactions import write


def bring_up_to_date(player: Player) -> set[str]:
    """Returns the names of all that the player has."""
    held = set(player.grants.values_list("trophy", flat=True))
    due = _due(player, held)
    store([Grant(player=player, trophy=name) for name in due])
    return held | due


def take_news(player: Player) -> list[Trophy]:
    """Those that have not been announced, the rarest first. They never are again."""
    held = dict(player.grants.values_list("trophy", "is_announced"))
    due = _due(player, held)
    if not due and all(held.values()):
        return []
    with write(player):
        store([Grant(player=player, trophy=name) for name in due])
        waiting = player.grants.filter(is_announced=False)
        names = set(waiting.values_list("trophy", flat=True))
        waiting.update(is_announced=True)
    return [trophy for trophy in reversed(TROPHIES) if trophy.name in names]


def store(grants: list[Grant]) -> None:
    """Skips any that is stored already, or whose player has been deleted meanwhile."""
    if not grants:
        return
    owners = {grant.player_id for grant in grants}
    with write(Player.objects.filter(pk__in=owners)):
        living = set(Player.objects.filter(pk__in=owners).values_list("pk", flat=True))
        kept = [grant for grant in grants if grant.player_id in living]
        Grant.objects.bulk_create(kept, ignore_conflicts=True)


def _due(player: Player, held: Collection[str]) -> set[str]:
    record = Record(player)
    return {each.name for each in TROPHIES if each.name not in held and each.is_earned_by(record)}
