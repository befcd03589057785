"""A player's dailies and clubs, as profiles/lifecycle.py merges, exports and deletes them."""

from datetime import date

from django.db.models import Q
from django.utils.formats import date_format
from django.utils.translation import gettext_noop

from leaderboard.clubs import history, membership
from leaderboard.clubs.models import WHILE_BANNED, Member, announce
from leaderboard.clubs.periods import yesterday
from leaderboard.dailies import days, streaks
from leaderboard.medals import confirmation
from leaderboard.models import NOT_EXTRA, RESULTS, Attempt, Standing
from leaderboard.ranking import tallies
from players import notices
from players.models import Player

_ATTEMPT = (
    "daily",
    "standing",
    "finished_at",
    "ms",
    "moves",
    "hints",
    "undos",
    "is_confirmed",
    "sought_at",
    "earned_at",
)
_MEMBER = ("club__name", "nickname", "is_chosen_owner")
_PLACING = ("club__name", "nickname", "span", "first", "wins", "points", "ms", "cards_left")
MOST_DAYS_NAMED = 5
_ACCOUNTS_COUNTS = gettext_noop(
    "The daily of %(days)s: the account’s attempt counts, and the guest’s is set aside."
)
_GUESTS_COUNTS = gettext_noop(
    "The daily of %(days)s: the guest’s attempt counts, and the account’s is set aside."
)
_TWO_PRACTICES = gettext_noop(
    "Practice at the deal of %(days)s: the newer game goes on, and the other is set aside."
)


def export(player: Player) -> dict[str, object]:
    return {
        "dailies": player.attempts.order_by("pk").values(*_ATTEMPT),
        "clubs": list(Member.even_banned.filter(player=player).values(*_MEMBER)),
        "club_events_started": player.club_events.order_by("pk").values("club__name", "created_at"),
        "club_placings": player.placings.order_by("pk").values(*_PLACING),
    }


def follow_change(player: Player) -> None:
    """Brings every list up to date with a player's name, listing, ban and results."""
    memberships = Member.even_banned.filter(player=player)
    history.lock_clubs_behind(memberships)  # Before the bands, for a ban or a deletion.
    confirmation.confirm_results(player.pk)  # After a log-in, the wins of both count as proof.
    tallies.refresh(player.pk)
    tallies.announce(player.pk)
    were_banned = Q(stored_through=WHILE_BANNED)
    changed = memberships.filter(~were_banned if player.is_banned else were_banned)
    membership.tell_stand_ins(changed, is_banned=player.is_banned)
    if player.is_banned:  # A period that closes during a ban closes without them.
        history.store_placings(memberships, yesterday())
        changed.update(stored_through=WHILE_BANNED)
    else:
        changed.update(stored_through=yesterday())
    history.announce_clubs_of(player)


def hide_nicknames(player: Player) -> None:
    members = Member.even_banned.filter(player=player)
    placings = player.placings.all()
    members.filter(nickname__in=player.hidden_among(members)).update(nickname=player.plain_name)
    placings.filter(nickname__in=player.hidden_among(placings)).update(nickname="")
    history.announce_clubs_of(player)


def leave_clubs(player: Player) -> None:
    """Their places stay in the clubs' history, with nothing to say whose they were."""
    memberships = Member.even_banned.filter(player=player)
    history.store_placings(memberships, yesterday())
    if history.announce_clubs_of(player):
        player.placings.filter(wins=0).delete()
        player.placings.update(player=None, nickname="")
    player.club_events.update(started_by=None)
    membership.end(memberships)


def merge_placings(guest: Player, account: Player) -> None:
    both = Member.even_banned.filter(player__in=(guest, account))
    history.lock_clubs_behind(both)
    history.store_placings(both, days.last_closed())
    history.announce_clubs_of(guest)
    if guest.is_banned and not account.is_new_account:
        guest.placings.all().delete()  # Their results are about to be hidden.
        membership.end(both.filter(player=guest))
    history.set_twins_apart(guest, account)
    guest.placings.update(player=account)


def merge_memberships(guest: Player, account: Player) -> None:
    own = {member.club_id: member for member in Member.even_banned.filter(player=account)}
    guests = Member.even_banned.filter(player=guest)
    for member in guests.all():
        if twin := own.get(member.club_id):
            earlier, later = sorted((twin, member), key=lambda each: each.pk)
            earlier.stored_through = min(twin.stored_through, member.stored_through)
            earlier.is_chosen_owner |= later.is_chosen_owner  # Either may be the owner.
            earlier.save(update_fields=["stored_through", "is_chosen_owner"])
            Member.even_banned.filter(pk=later.pk).update(is_chosen_owner=False)
            membership.end(Member.even_banned.filter(pk=later.pk))
            text = gettext_noop("You were in the club “%(club)s” twice, and are now only %(name)s.")
            notices.leave(account.pk, text, club=member.club.name, name=earlier.nickname)
        announce(member.club_id)
    guests.update(player=account)
    guest.club_events.update(started_by=account)
    membership.note_whether_in_a_club(account.pk)


def merge_attempts(guest: Player, account: Player) -> None:
    """Leaves one attempt a day that counts, and tells the player which."""
    if guest.is_banned and not account.is_new_account:
        guest.attempts.filter(standing__in=RESULTS).update(standing=Standing.HIDDEN)
    counting = Attempt.objects.filter(NOT_EXTRA).select_related("game")
    guests = counting.filter(player=guest, daily__in=account.attempts.values("daily"))
    by_day = {attempt.daily_id: attempt for attempt in guests}
    owns = counting.filter(player=account, daily__in=by_day)
    seconds = [_second(own, by_day[own.daily_id]) for own in owns]
    Attempt.objects.filter(pk__in=[each.pk for each in seconds]).update(standing=Standing.SECOND)
    for owner, text in ((guest, _ACCOUNTS_COUNTS), (account, _GUESTS_COUNTS)):
        _tell(account, text, {each.daily_id for each in seconds if each.player_id == owner.pk})
    _tell(account, _TWO_PRACTICES, _days_in_practice(guest) & _days_in_practice(account))
    guest.attempts.update(player=account)
    streaks.sum_up_anew([guest.pk, account.pk])


def _second(accounts: Attempt, guests: Attempt) -> Attempt:
    """The account's ranked win counts, then the guest's, then a running one, then the earlier.

    Otherwise equal, one without the clock gives way, since it can never become a ranked win.
    """
    # A win that a moderator has hidden is not to be replaced from a private window.
    if accounts.standing in (*RESULTS, Standing.HIDDEN):
        return guests
    if guests.standing in RESULTS:
        return accounts
    return max(
        guests,
        accounts,
        key=lambda a: (a.standing != Standing.PLAYING, a.game.is_relaxed, a.game.created_at),
    )


def _days_in_practice(player: Player) -> set[date]:
    unfinished = player.attempts.filter(standing=Standing.PRACTICE, game__outcome="")
    return set(unfinished.values_list("daily", flat=True))


def _tell(account: Player, text: str, days: set[date]) -> None:
    named = [date_format(day) for day in sorted(days, reverse=True)]
    if len(named) > MOST_DAYS_NAMED:
        named[MOST_DAYS_NAMED:] = ["…"]
    if named:
        notices.leave(account.pk, text, days="; ".join(named))
