"""The pages that search engines may show. Routing, the sitemap and each page's head read this."""

from dataclasses import dataclass
from functools import cache

from django.conf import settings
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from realtime.links import ENGLISH


@dataclass(frozen=True, slots=True)
class PublicPage:
    route: str  # The name of one that takes no arguments.
    title: str | Promise
    description: str | Promise
    kind: str = "WebPage"  # Its type at schema.org.

    def path_in(self, language: str | None) -> str:
        return ENGLISH * (language == "en") + _plain_path(self.route)


PAGES = (
    PublicPage(
        "home",
        _("Pyramidekabale – play Pyramid Solitaire for free"),
        _(
            "Play Pyramid Solitaire for free, with no sign-up and no adverts. "
            "A new daily deal that can always be won, and a live leaderboard."
        ),
        "WebApplication",
    ),
    PublicPage(
        "daily",
        _("Daily deal – today’s Pyramid Solitaire · Pyramidekabale"),
        _("Today’s Pyramid Solitaire: the same deal for everybody, and it can always be won."),
    ),
    PublicPage(
        "leaderboard",
        _("Leaderboard for the daily deal · Pyramidekabale"),
        _("Who won the daily Pyramid Solitaire fastest, and in the fewest moves? Updated live."),
    ),
    PublicPage(
        "races",
        _("Races – Pyramid Solitaire with friends · Pyramidekabale"),
        _(
            "Race friends or a stranger at Pyramid Solitaire: "
            "the same new deal, at the same moment."
        ),
    ),
    PublicPage(
        "journey",
        _("The journey – Pyramid Solitaire puzzles · Pyramidekabale"),
        _("Deals and small puzzles along the Nile, with stars to gather and no clock."),
    ),
    PublicPage(
        "learn",
        _("Learn to play Pyramid Solitaire · Pyramidekabale"),
        _("Learn Pyramid Solitaire in a minute, by playing a tiny game with a guide."),
    ),
    PublicPage(
        "rules",
        _("Pyramid Solitaire rules, with pictures · Pyramidekabale"),
        _(
            "The rules of Pyramid Solitaire on one page that you can print: "
            "the pairs, the piles, three tips that work, and the classic rules."
        ),
    ),
    PublicPage(
        "own_deal",
        _("Pyramid Solitaire solver for your own deal · Pyramidekabale"),
        _(
            "A free Pyramid Solitaire solver. Type your cards in, and see whether the deal "
            "can be won, and how, move by move."
        ),
        "WebApplication",
    ),
    PublicPage(
        "about",
        _("About the site · Pyramidekabale"),
        _("What Pyramidekabale is, who runs this site, and how to reach them."),
        "AboutPage",
    ),
    PublicPage(
        "privacy",
        _("Privacy and your data · Pyramidekabale"),
        _("What Pyramidekabale stores, why and for how long, and how to download or delete it."),
    ),
)


def at(path: str) -> PublicPage | None:
    """In either language."""
    return _by_path().get(path)


@cache
def _plain_path(route: str) -> str:
    return reverse(route, urlconf=settings.ROOT_URLCONF)


@cache
def _by_path() -> dict[str, PublicPage]:
    return {page.path_in(code): page for page in PAGES for code, _name in settings.LANGUAGES}
