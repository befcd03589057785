"""Storing, settling, merging and exporting reports."""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from players.models import Player, Report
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


def close_hidden(player: Player) -> None:
    reports = player.reports.filter(is_open=True)
    reports.filter(name__in=player.hidden_among(reports, "name")).update(is_open=False)


def delete(player: Player) -> None:
    Report.objects.filter(Q(player=player) | Q(reporter=player)).delete()


def merge(guest: Player, account: Player) -> None:
    """Leaves out what would become a second report, or one of the player's own name."""
    Report.objects.filter(reporter__in=(guest, account), player__in=(guest, account)).delete()
    made = account.reports_made.filter(player=OuterRef("player"), name=OuterRef("name"))
    guest.reports_made.filter(~Exists(made)).update(reporter=account)
    received = account.reports.filter(reporter=OuterRef("reporter"), name=OuterRef("name"))
    guest.reports.filter(~Exists(received)).update(player=account)


def export(player: Player) -> dict[str, object]:
    # Counts only, since even the time of a report could tell who made it.
    received = player.reports.values("name").annotate(reports=Count("pk")).order_by("name")
    return {
        "reports_made": list(player.reports_made.order_by("pk").values("name", "created_at")),
        "reported_names": list(received),
    }
