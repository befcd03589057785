"""The site's sections. One row here puts a section in the menu, and marks it on its own pages."""

import re
from dataclasses import dataclass

from django import template
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from game.models import Game
from game.urls import KEY
from journey.play.games import MODES as STEP_MODES
from leaderboard.dailies.attempts import PRACTICE_MODE, RANKED_MODE
from races.models import MODE as RACE_MODE

register = template.Library()


@dataclass(frozen=True, slots=True)
class Section:
    label: str | Promise
    url_name: str
    icon: str
    pages: str = ""  # A pattern for the start of its pages' paths.
    shortcut: str = ""  # The narrowest masthead that shows it too: a class in masthead.css.
    fragment: str = ""
    modes: tuple[str, ...] = ()  # Of its games, whose own pages are all under /play/.

    @property
    def url(self) -> str:
        return reverse(self.url_name) + self.fragment


_DAILY_MODES = (RANKED_MODE, PRACTICE_MODE)
_OWN_PAGES = "/me/|/accounts/(name|email|password/change)/"

PLAY = [
    Section(_("Free play"), "home", "cards", "/$|/play/.|/challenge/", "from-small-laptop"),
    Section(_("Daily deal"), "daily", "sun", "/daily/", "featured", modes=_DAILY_MODES),
    Section(_("Races"), "races", "race", "/race/", "from-large-phone", modes=(RACE_MODE,)),
    Section(_("The journey"), "journey", "boat", "/journey/", modes=STEP_MODES),
    Section(_("Your own deal"), "own_deal", "pencil", "/solve/|/play/$"),
]
RESULTS = [
    Section(_("Leaderboard"), "leaderboard", "podium", "/leaderboard/", "from-phone"),
    Section(_("Clubs"), "clubs", "people", "/clubs/", "from-laptop"),
    Section(_("Calendar"), "calendar", "calendar", "/calendar/"),
    Section(_("My page"), "me", "person", _OWN_PAGES, "from-small-laptop"),
]
HELP = [
    Section(_("Learn to play"), "learn", "hint", "/learn/"),
    Section(_("Rules"), "home", "book", fragment="#rules"),
    Section(_("Settings"), "preferences", "settings", "/settings/"),
    Section(_("Privacy"), "privacy", "lock", "/privacy/"),
]
GROUPS = ((_("Ways to play"), PLAY), (_("Results"), RESULTS), (_("Help and settings"), HELP))
SECTIONS = [*PLAY, *RESULTS, *HELP]


@dataclass(frozen=True, slots=True)
class Navigation:
    current: Section | None
    aria_current: str

    groups = GROUPS
    shortcuts = tuple(section for section in SECTIONS if section.shortcut)


@register.simple_tag
def navigation(path: str, parent: str = "") -> Navigation:
    """A page with a `parent`, such as a typed deal's solution, belongs to that page's section."""
    current = _section_of(parent or path)
    return Navigation(current, "page" if current and current.url == path else "true")


def _section_of(path: str) -> Section | None:
    if game := re.match(f"/play/{KEY}/", path):
        mode = Game.objects.filter(key=game["key"]).values_list("mode", flat=True).first()
        if section := next((each for each in SECTIONS if mode in each.modes), None):
            return section
    return next((each for each in SECTIONS if each.pages and re.match(each.pages, path)), None)
