"""What happens to everything stored about a player: merged, exported, changed, banned or deleted.

A new record about a player adds its functions to the lists here, which run in order.
tests/profiles/test_lifecycle.py fails until it is merged, exported and deleted.
"""

import secrets
from collections.abc import Callable, Iterable
from functools import partial

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from game import player_data as game
from journey import player_data as journey
from leaderboard import player_data as leaderboard
from leaderboard.leagues import player_data as leagues
from leaderboard.reminders import player_data as reminders
from players import moderation_log, notices, reports
from players.account import generated_name, hidden_names
from players.devices import player_data as devices
from players.keys import player_data as keys
from players.models import Player, Report
from players.names import as_hidden, username_for
from players.sockets import end_sockets_of
from profiles import trophies
from races import player_data as races
from storage import deletion, jobs
from storage.transactions import locked, write

# Whatever still belongs to the guest afterwards is deleted.
MERGE = (
    devices.merge,
    reports.merge,
    moderation_log.merge,
    keys.merge,
    game.merge,
    leaderboard.merge_placings,  # Before the attempts, which would count in closed periods.
    leagues.merge,  # Likewise.
    leaderboard.merge_attempts,
    trophies.merge,  # Earned by the attempts as they are now, and the memberships as they were.
    leaderboard.merge_memberships,
    races.merge_seats,
    races.merge_tournaments,  # After the seats, which a removed guest loses.
    races.merge_rating,
    journey.merge,
    reminders.merge,
)
# Each returns a dict. A value that can grow large is an iterator that reads in batches.
EXPORT = (
    devices.export,
    reports.export,
    moderation_log.export,
    keys.export,
    game.export,
    leaderboard.export,
    leagues.export,
    trophies.export,
    races.export,
    journey.export,
    reminders.export,
)
# After a change of name, listing or ban, and after a merge.
CHANGED = (game.follow_change, leaderboard.follow_change, leagues.follow_change)
# After a moderator has added to `hidden_names`.
NAME_HIDDEN = (leaderboard.hide_nicknames, races.hide_nicknames, reports.close_hidden)
# Before any deletion, for what the foreign keys' `on_delete` doesn't do.
LEAVE = (leaderboard.leave_clubs, races.leave_tournaments, moderation_log.delete)
# After those, for a player whose row must wait for a job: what others would otherwise still see.
WITHDRAW = (devices.delete, races.withdraw, reports.delete, keys.delete, reminders.delete)

_OWN_FIELDS = """
    name username hidden_names email joined_at last_seen is_unlisted is_banned preferences notices
    offers
"""
_TOMBSTONE: dict[str, object] = {
    **dict.fromkeys(["name", "skeleton", "email"], ""),
    "username": None,
    "password": UNUSABLE_PASSWORD_PREFIX,
    "is_active": False,
    "is_banned": True,  # So that an old race's result calls them "A player".
}

_BANNED = gettext_noop("A moderator has taken you off the public lists and out of clubs.")
_GUEST_WAS_BANNED = gettext_noop(
    "A moderator had banned the guest in this browser, so that guest’s results stay off the lists."
)
_GUEST_WAS_HIDDEN = gettext_noop(
    "You were hidden from the lists, so your account is now hidden too. See Privacy."
)
_STILL_HIDDEN = gettext_noop(
    "You were hidden from the lists on one device, so you now are on all. See Privacy."
)


def change(player: Player, **fields: object) -> None:
    """The one way to change what others see of a player, so that every list follows."""
    with write(player):
        if not Player.objects.filter(pk=player.pk, is_active=True).exists():
            return  # Deleted meanwhile, from another tab.
        for name, value in fields.items():
            setattr(player, name, value)
        player.save(update_fields=[*fields])
        player.refresh_from_db()
        _call_each(CHANGED, player)


@write()
def merge(guest: Player, account: Player) -> None:
    """A guest takes everything along to `account`, who may also be another guest."""
    both = Player.objects.filter(pk__in=(guest.pk, account.pk), is_active=True)
    if len(locked(both, to_delete=True)) < 2:
        return  # A double click on "Log in" got here first.
    guest.refresh_from_db()
    account.refresh_from_db()
    _call_each(MERGE, guest, account)
    guest.jobs.update(player=account)
    account.refresh_from_db(fields=["notices"])  # One of those calls may have left one.
    Player.objects.filter(pk=account.pk).update(
        preferences=guest.preferences | account.preferences,
        offers=guest.offers | account.offers,
        hidden_names=sorted({*account.hidden_names, *guest.hidden_names}),
        notices=account.notices + guest.notices,
        joined_at=min(account.joined_at, guest.joined_at),
    )
    # Logging in must not expose someone who was hiding, nor signing up shake off a ban. An
    # account that was there before may be someone else's in the household, so it is spared.
    is_banned = account.is_banned or (guest.is_banned and account.is_new_account)
    if guest.is_banned:
        notices.leave(account.pk, _BANNED if is_banned else _GUEST_WAS_BANNED)
    if guest.is_unlisted and not account.is_unlisted:
        notices.leave(account.pk, _STILL_HIDDEN if account.is_guest else _GUEST_WAS_HIDDEN)
    end_sockets_of(guest.pk)
    guest.delete()
    change(account, is_banned=is_banned, is_unlisted=account.is_unlisted or guest.is_unlisted)


def export(player: Player) -> dict[str, object]:
    """Some values are iterators, which query as they are read."""
    data: dict[str, object] = {
        "player": {name: getattr(player, name) for name in _OWN_FIELDS.split()},
        "waiting_jobs": list(player.jobs.values_list("task", flat=True)),
    }
    for export_part in EXPORT:
        data |= export_part(player)
    return data


@write()
def delete(player: Player) -> None:
    """A player with much stored is only put out of sight, and a job does the rest."""
    change(player, is_unlisted=True)
    row = Player.objects.filter(pk=player.pk, is_active=True)
    if deletion.is_small(row):
        row.delete()
    elif row.exists():
        _call_each(LEAVE + WITHDRAW, player)
        EmailAddress.objects.filter(user=player).delete()
        player.jobs.all().delete()
        key = secrets.token_hex(16)  # Too short to be any cookie's hash.
        row.update(guest_key=key, **_TOMBSTONE)
        jobs.enqueue(DeletePlayer, key)
    transaction.on_commit(partial(end_sockets_of, player.pk))


def before_deleting(instance: Player, **_signal: object) -> None:
    """Receives `pre_delete`, so that it runs however the row is deleted."""
    _call_each((game.lock_games, *LEAVE), instance)


class DeletePlayer(deletion.Deletion):
    name = "delete-player"

    def find(self, argument: str) -> QuerySet[Player]:
        return Player.objects.filter(guest_key=argument, is_active=False)


def set_banned(player: Player, is_banned: bool) -> None:
    change(player, is_banned=is_banned)
    lifted = gettext_noop("A moderator has lifted your ban.")
    notices.leave(player.pk, _BANNED if is_banned else lifted)


def hide_name(player: Player) -> None:
    """Replaces their name with a generated one. They can never take it again."""
    hidden = [*hidden_names(player), username_for(player.plain_name)]
    change(player, name=generated_name(), hidden_names=hidden)
    text = gettext_noop(
        "A moderator has hidden your name, so you now play as %(name)s. "
        "You can choose another on My page."
    )
    notices.leave(player.pk, text, name=player.name)
    _call_each(NAME_HIDDEN, player)


def uphold(report: Report) -> None:
    """Hides the name that was reported, and never one that its player has taken since."""
    with write(Player(pk=report.player_id)):
        if (player := Player.objects.filter(pk=report.player_id).first()) is None:
            return
        name = as_hidden(report.name)
        if name == username_for(player.chosen_name):
            hide_name(player)
        else:  # A nickname in a race, or an earlier name.
            change(player, hidden_names=sorted({*player.hidden_names, name}))
            text = gettext_noop(
                "A moderator has hidden the name %(name)s, so you can’t use it again."
            )
            notices.leave(player.pk, text, name=report.name)
            _call_each(NAME_HIDDEN, player)
        reports.dismiss(report)


def _call_each(functions: Iterable[Callable[..., None]], *players: Player) -> None:
    for function in functions:
        function(*players)
