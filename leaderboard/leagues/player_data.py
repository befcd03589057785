"""A player's league, as profiles/lifecycle.py merges and exports it."""

from leaderboard.dailies import days
from leaderboard.leagues import rule, tables, weeks
from leaderboard.leagues.closing import catch_up, drop_news
from leaderboard.leagues.models import UNCHECKED, Rung
from players.models import Player


def merge(guest: Player, account: Player) -> None:
    """The higher league, after each has been moved by their own closed weeks and no others."""
    own, guests = catch_up(account.pk), catch_up(guest.pk)
    if guest.is_banned and not account.is_new_account:
        # The results that earned it are about to be hidden.
        guests.league, guests.former = rule.FIRST, None
    guest.refresh_from_db(fields=["notices"])  # They are about to be copied.
    drop_news(account if guests.league > own.league else guest)
    if Rung.objects.filter(pk__in=(guest.pk, account.pk)).exists():
        since = max(own.since, guests.since)
        former = max((each.since == since and each.former) or each.league for each in (own, guests))
        league = max(own.league, guests.league)
        Rung(player=account, league=league, since=since, former=former, checked=UNCHECKED).save()
    guest.league_rows.update(player=account)  # For `tables.refresh` to count out.


def export(player: Player) -> dict[str, object]:
    rows = player.league_rows.order_by("week").values(*tables.Place._fields)
    stored = Rung.objects.filter(pk=player.pk).values("league", "since", "former")
    now = weeks.progress(player, days.today()).league
    return {"league": now, "league_after_closed_weeks": stored.first(), "league_tables": list(rows)}


def follow_change(player: Player) -> None:
    tables.refresh(player.pk)
