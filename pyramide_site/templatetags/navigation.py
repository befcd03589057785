"""The site's sections. One row here puts a section in the menu, and marks it on its own pages."""

import re
from dataclasses import dataclass

from django import template
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

register = template.Library()


@dataclass(frozen=True, slots=True)
class Section:
    label: str | Promise
    url_name: str
    icon: str
    pages: str = ""  # A pattern for the start of its pages' paths.
    shortcut: str = ""  # The narrowest masthead that shows it too: a class in masthead.css.
    fragment: str = ""

    @property
    def url(self) -> str:
        return reverse(self.url_name) + self.fragment


GROUPS = {
    pgettext_lazy("menu heading", "Play"): [
        Section(_("Free play"), "home", "cards", "/$|/play/.|/challenge/", "from-tablet"),
        Section(_("Daily deal"), "daily", "sun", "/daily/", "featured"),
        Section(_("Races"), "races", "race", "/race/", "from-large-phone"),
        Section(_("Your own deal"), "own_deal", "pencil", "/solve/|/play/$"),
    ],
    pgettext_lazy("menu heading", "Results"): [
        Section(_("Leaderboard"), "leaderboard", "podium", "/leaderboard/", "from-phone"),
        Section(_("Clubs"), "clubs", "people", "/clubs/", "from-laptop"),
        Section(_("Calendar"), "calendar", "calendar", "/calendar/"),
        Section(
            _("My page"),
            "me",
            "person",
            "/me/|/accounts/(name|email|password/change)/",
            "from-tablet",
        ),
    ],
    pgettext_lazy("menu heading", "Help and settings"): [
        Section(_("Learn to play"), "learn", "hint", "/learn/"),
        Section(_("Rules"), "home", "book", fragment="#rules"),
        Section(_("Settings"), "preferences", "settings", "/settings/"),
        Section(_("Privacy"), "privacy", "lock", "/privacy/"),
    ],
}
SECTIONS = [section for group in GROUPS.values() for section in group]


@dataclass(frozen=True, slots=True)
class Navigation:
    current: Section | None
    aria_current: str

    groups = GROUPS
    shortcuts = tuple(section for section in SECTIONS if section.shortcut)


@register.simple_tag
def navigation(path: str, parent: str = "") -> Navigation:
    """A page with a `parent`, such as a daily's review, belongs to that page's section."""
    holders = (each for each in SECTIONS if each.pages and re.match(each.pages, parent or path))
    current = next(holders, None)
    return Navigation(current, "page" if current and current.url == path else "true")
