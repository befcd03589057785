"""Trophies at a log-in and in a download, and before a club's records go."""

from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from leaderboard.clubs.models import Club, Member, Placing
from leaderboard.models import Grant
from leaderboard.trophies import clubs, granting
from leaderboard.trophies.catalogue import CLUB_CHAMPION, GOOD_COMPANY, Trophy
from players.models import Player

# The attempt that earned one may have been set aside. If not, the account has now earned it too.
_FEATS = {"clean-daily", "full-skill", "silver", "gold", "par"}


def hand_over(guest: Player, account: Player, **_signal: object) -> None:
    """Must come after the attempts have changed hands, and before the memberships do."""
    granting.bring_up_to_date(guest)
    held = granting.bring_up_to_date(account)
    told = guest.grants.filter(is_announced=True).values("trophy")
    account.grants.filter(trophy__in=told).update(is_announced=True)
    guest.grants.exclude(trophy__in=held | _FEATS).update(player=account)


def export(player: Player, **_signal: object) -> dict[str, object]:
    granting.bring_up_to_date(player)
    fields = ("trophy", "granted_at", "is_announced")
    return {"trophies": player.grants.order_by("granted_at", "trophy").values(*fields)}


def before_member_goes(instance: Member, **_signal: object) -> None:
    if not instance.club.is_closing:
        _keep(GOOD_COMPANY, clubs.with_company(Member.objects.filter(club=instance.club_id)))


def before_club_goes(instance: Club, **_signal: object) -> None:
    _keep(GOOD_COMPANY, clubs.with_company(instance.members.all()))
    _keep(CLUB_CHAMPION, clubs.winning_weeks(instance.placings.exclude(player=None)))


def _keep(trophy: Trophy, earning: QuerySet[Member] | QuerySet[Placing]) -> None:
    lacking = earning.exclude(player__grants__trophy=trophy.name).values_list("player", flat=True)
    grants = [Grant(player_id=player, trophy=trophy.name) for player in set(lacking)]
    # After the commit, since a player's lock comes before a club's.
    transaction.on_commit(partial(granting.store, grants))
