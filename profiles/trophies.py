"""Every trophy, what earns it, and its granting. Each is announced once."""

from collections.abc import Callable, Collection
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from game.computers import COMPUTERS
from game.models import Game
from journey.steps import LAST_STEP
from leaderboard.clubs.membership import CLUB_CHAMPION, GOOD_COMPANY
from leaderboard.dailies import days
from leaderboard.models import Grant
from players.models import Player
from profiles.trophy_record import MOST_DEALS, Record
from realtime.live import Regions, fragment
from storage import sql


class Trophy(NamedTuple):
    name: str  # Stored with its grants, so it never changes.
    title: Promise  # At most 18 letters, so that it is one line on any phone.
    task: Promise
    is_earned_by: Callable[[Record], object]

    @property
    def picture(self) -> str:
        return f"trophies/pictures/{self.name}.svg"


# Roughly the easiest first, since the shelf suggests the first few that are missing.
TROPHIES = (
    Trophy("first-win", _("It came out"), _("Win a game."), lambda record: record.deals_won),
    Trophy("first-daily", _("A new day"), _("Win the daily."), lambda record: record.days_won),
    Trophy(
        "first-step",
        _("Setting sail"),
        _("Win a step of the journey."),
        lambda record: record.journey.steps_won,
    ),
    Trophy(
        "relaxed",
        _("In no hurry"),
        _("Win a relaxed game in free play."),
        lambda record: record.counts.relaxed_wins,
    ),
    Trophy(
        "ten-wins",
        _("Stone on stone"),
        _("Win ten different deals."),
        lambda record: record.deals_won >= 10,
    ),
    Trophy(
        "comeback",
        _("Back on the camel"),
        _("Win a deal that you had given up."),
        Record.has_won_after_losing,
    ),
    Trophy(
        "chapter",
        _("A whole chapter"),
        _("Win every step in a chapter of the journey."),
        lambda record: record.has_chapter_with(stars=1),
    ),
    Trophy(
        "week",
        _("A whole week"),
        _("Win the daily seven days in a row."),
        lambda record: record.longest_streak >= 7,
    ),
    Trophy(
        "clean-daily",
        _("All by myself"),
        _("Win the daily with no hint and no undo."),
        Record.has_clean_daily,
    ),
    Trophy(
        "beat-computer",
        _("Robot tamer"),
        _("Clear the pyramid ahead of a computer in a race."),
        lambda record: record.computers_beaten,
    ),
    Trophy(
        GOOD_COMPANY,
        _("Good company"),
        _("Be in a club with somebody else."),
        Record.has_company_in_a_club,
    ),
    Trophy(
        "hundred-stars",
        _("Starry sky"),
        _("Collect 100 stars on the journey."),
        lambda record: record.journey.total >= 100,
    ),
    Trophy(
        "full-skill",
        _("A falcon’s eye"),
        _(
            "Win with five real choices or more and no mistake, "
            "in the daily or a new, ordinary game with no long break. Then open its analysis."
        ),
        lambda record: record.feats.without_a_mistake,
    ),
    Trophy(
        "hundred-wins",
        _("Master builder"),
        _("Win 100 different deals."),
        lambda record: record.deals_won >= MOST_DEALS,
    ),
    Trophy(
        "silver",
        _("First silver"),
        _("Beat the daily’s time for silver."),
        lambda record: record.feats.silver,
    ),
    Trophy(
        "beat-person",
        _("A step ahead"),
        _("Clear the pyramid ahead of another person in a race."),
        Record.has_beaten_a_person,
    ),
    Trophy(
        "tournament",
        _("To the last round"),
        _("Play in the last round of a tournament."),
        Record.has_finished_a_tournament,
    ),
    Trophy(
        "month",
        _("A whole month"),
        _("Win the daily 30 days in a row, or every day of a month."),
        lambda record: record.longest_streak >= 30 or record.has_full_month(),
    ),
    Trophy(
        CLUB_CHAMPION,
        _("Club champion"),
        _("Win a week in a club, ahead of somebody."),
        Record.has_won_a_clubs_week,
    ),
    Trophy(
        "perfect-chapter",
        _("Temple of stars"),
        _("Get three stars at every step in a chapter."),
        lambda record: record.has_chapter_with(stars=3),
    ),
    Trophy(
        "podium",
        _("On the podium"),
        _("Finish a tournament in the top three, ahead of somebody."),
        Record.has_stood_on_a_podium,
    ),
    Trophy(
        "last-step",
        _("Journey’s end"),
        _("Win the last step of the journey."),
        lambda record: record.journey.stars_at(LAST_STEP),
    ),
    Trophy(
        "gold",
        _("First gold"),
        _("Beat the daily’s time for gold."),
        lambda record: record.feats.gold,
    ),
    Trophy(
        "par",
        _("The shortest way"),
        _(
            "Use the fewest moves possible in the daily, "
            "or in a new, ordinary free game with no long break. Then open its analysis."
        ),
        lambda record: record.feats.at_par,
    ),
    Trophy(
        "beat-thot",
        _("The ibis bows"),
        _("Clear the pyramid ahead of Thot, the strongest computer."),
        lambda record: max(COMPUTERS) in record.computers_beaten,
    ),
)


SUGGESTED = 3
RECENT = timedelta(weeks=5)  # What a daily's result looks through. It holds a whole month.
NEW_FOR = timedelta(hours=12)  # From its announcement, so gone by the next daily.
# Not moved at a log-in, which may set their attempt aside. If it doesn't, they are earned again.
_FEATS = {"clean-daily", "full-skill", "silver", "gold", "par"}


def shelf_of(player: Player | None) -> dict[str, object]:
    held = bring_up_to_date(player) if player else set()
    new = _new(player) if player and held else set()
    earned = [trophy for trophy in TROPHIES if trophy.name in held]
    earned.sort(key=lambda trophy: trophy.name not in new)
    missing = [trophy for trophy in TROPHIES if trophy.name not in held]
    # Most are folded away, or a newcomer's page would be a wall of outlines.
    to_come = {"suggested": missing[:SUGGESTED], "folded_away": missing[SUGGESTED:]}
    return {"earned": earned, "new": new, "total": len(TROPHIES), **to_come}


def _new(player: Player) -> set[str]:
    is_new = Q(is_announced=False) | Q(granted_at__gt=timezone.now() - NEW_FOR)
    return set(player.grants.filter(is_new).values_list("trophy", flat=True))


def bring_up_to_date(player: Player) -> set[str]:
    """Stores the trophies that are due, and returns the names of all that the player has."""
    held = set(player.grants.values_list("trophy", flat=True))
    due = _due(player, held)
    Grant.objects.store([player.pk], due)
    return held | due


def take_news(player: Player, *, after_daily: bool = False) -> list[Trophy]:
    """Returns the unannounced trophies, the rarest first, and marks them as announced."""
    held = Grant.objects.held_by(player.pk) or {}
    # Whoever holds that one has had their whole past looked through, when it was granted.
    due = _due(player, held, is_recent=after_daily and "first-daily" in held)
    if not due and all(held.values()):
        return []
    names = Grant.objects.announce(player.pk, due)
    return [trophy for trophy in reversed(TROPHIES) if trophy.name in names]


def news_line(player: Player, language: str | None, *, after_daily: bool) -> str:
    news = take_news(player, after_daily=after_daily)
    return fragment("trophies/news.html", language, trophies=tuple(news)) if news else ""


def news_of_daily(game: Game, language: str) -> Regions:
    player = sql.first(Player.objects, "id = %s", game.player_id)
    line = player and news_line(player, language, after_daily=True)
    return {f"trophy-news-{game.key}": line} if line else {}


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


def _due(player: Player, held: Collection[str], *, is_recent: bool = False) -> set[str]:
    record = Record(player, days.today() - RECENT if is_recent else None)
    return {each.name for each in TROPHIES if each.name not in held and each.is_earned_by(record)}
