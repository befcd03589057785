"""Storing reports, settling them, and what becomes of them at a log-in or an export."""

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext_noop

from players import notices
from players.account import player_data, renaming
from players.models import Player, Report
from players.naming.names import as_hidden, username_for
from players.signals import name_hidden
from realtime import limits
from storage.transactions import write


def is_filed(reporter: Player | None, player: Player, name: str) -> bool:
    return reporter is not None and player.reports.filter(reporter=reporter, name=name).exists()


def file(reporter: Player, player: Player, name: str) -> bool:
    """False if either player has just been deleted."""
    limits.REPORTS.spend(str(reporter.pk))
    limits.REPORTS_PER_ADDRESS.spend()
    both = (reporter.pk, player.pk)
    with write(Player.objects.filter(pk__in=both)):
        if Player.objects.filter(pk__in=both).count() < len(both):
            return False
        Report.objects.get_or_create(reporter=reporter, player=player, name=name)
    return True


def open_names() -> QuerySet[Report]:
    """The first open report of each name, with the number of its `reporters`."""
    alike = Report.objects.filter(is_open=True, player=OuterRef("player"), name=OuterRef("name"))
    reporters = alike.values("player").annotate(count=Count("pk")).values("count")
    is_first = ~Exists(alike.filter(pk__lt=OuterRef("pk")))
    return Report.objects.filter(is_first, is_open=True).annotate(reporters=Subquery(reporters))


def dismiss(report: Report) -> None:
    """With the others of the same name. They are kept, so that nobody reports it twice."""
    Report.objects.filter(player=report.player_id, name=report.name).update(is_open=False)


def uphold(report: Report) -> None:
    """Hides the name that was reported, and never one that its player has taken since."""
    with write(Player(pk=report.player_id)):
        if (player := Player.objects.filter(pk=report.player_id).first()) is None:
            return
        name = as_hidden(report.name)
        if name == username_for(player.chosen_name):
            hide_name(player)
        else:  # A nickname in a race, or an earlier name.
            player_data.change(player, hidden_names=sorted({*player.hidden_names, name}))
            text = gettext_noop(
                "A moderator has hidden the name %(name)s, so you can’t use it again."
            )
            notices.leave(player.pk, text, name=report.name)
            _follow_hidden_names(player)
        dismiss(report)


def hide_name(player: Player) -> None:
    renaming.hide_name(player)
    _follow_hidden_names(player)


def _follow_hidden_names(player: Player) -> None:
    name_hidden.send(Player, player=player)
    reports = player.reports.filter(is_open=True)
    hidden = [each.pk for each in reports if as_hidden(each.name) in player.hidden_names]
    reports.filter(pk__in=hidden).update(is_open=False)


def hand_over(guest: Player, account: Player, **_signal: object) -> None:
    """Leaves out what would become a second report, or one of the player's own name."""
    Report.objects.filter(reporter__in=(guest, account), player__in=(guest, account)).delete()
    made = account.reports_made.filter(player=OuterRef("player"), name=OuterRef("name"))
    guest.reports_made.filter(~Exists(made)).update(reporter=account)
    received = account.reports.filter(reporter=OuterRef("reporter"), name=OuterRef("name"))
    guest.reports.filter(~Exists(received)).update(player=account)


def export(player: Player, **_signal: object) -> dict[str, object]:
    # Counts only, since even the time of a report could tell who made it.
    received = player.reports.values("name").annotate(reports=Count("pk")).order_by("name")
    return {
        "reports_made": list(player.reports_made.order_by("pk").values("name", "created_at")),
        "reported_names": list(received),
    }
