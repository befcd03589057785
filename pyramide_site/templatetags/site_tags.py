"""The site's own tags and filters. They are builtins, so that no form can miss `csrf_token`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from math import ceil

import segno
from django import template
from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.functional import Promise
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from game.models import Game
from game.rendering.time_zone import zone_name
from game.urls import KEY
from journey.play import MODES as STEP_MODES
from leaderboard.dailies import days, streaks
from leaderboard.dailies.attempts import PRACTICE_MODE, RANKED_MODE
from leaderboard.dailies.streaks import Habit
from leaderboard.models import Standing
from players import stale_forms, whose
from players.models import Player
from players.names import looks_generated
from profiles import next_up
from pyramide_site.overview import announcements
from pyramide_site.web import cookies, public_pages, search_engines
from pyramide_site.web.submissions import FIELD
from races.models import MODE as RACE_MODE
from realtime import limits, links

register = template.Library()


@dataclass(frozen=True, slots=True)
class Section:
    label: str | Promise
    url_name: str
    icon: str
    pages: str = ""  # A pattern for the start of its pages' paths.
    shortcut: str = ""  # The narrowest masthead that shows it too: a class in masthead.css.
    modes: tuple[str, ...] = ()  # Of its games, whose own pages are all under /play/.

    @property
    def url(self) -> str:
        return reverse(self.url_name)


_DAILY_MODES = (RANKED_MODE, PRACTICE_MODE)
_OWN_PAGES = "/me/|/accounts/(name|email|password/change)/"

PLAY = [
    Section(_("Free play"), "home", "cards", "/$|/play/.|/challenge/"),
    Section(_("Daily deal"), "daily", "sun", "/daily/", "featured", modes=_DAILY_MODES),
    Section(
        _("Races"),
        "races",
        "race",
        "/race/|/leaderboard/rating/",
        "from-small-laptop",
        modes=(RACE_MODE,),
    ),
    Section(_("The journey"), "journey", "boat", "/journey/", "from-phone", modes=STEP_MODES),
    Section(_("Your own deal"), "own_deal", "pencil", "/solve/|/play/$"),
]
RESULTS = [
    Section(_("Leaderboard"), "leaderboard", "podium", "/leaderboard/", "from-large-phone"),
    Section(_("Clubs"), "clubs", "people", "/clubs/", "from-small-laptop"),
    Section(_("Calendar"), "calendar", "calendar", "/calendar/"),
    Section(_("My page"), "me", "person", _OWN_PAGES, "from-laptop"),
]
HELP = [
    Section(_("Learn to play"), "learn", "hint", "/learn/"),
    Section(_("Rules"), "rules", "book", "/rules/"),
    Section(_("Settings"), "preferences", "settings", "/settings/"),
    Section(_("Privacy"), "privacy", "lock", "/privacy/"),
]
GROUPS = ((_("Ways to play"), PLAY), (_("Results"), RESULTS), (_("Help and settings"), HELP))
SECTIONS = [*PLAY, *RESULTS, *HELP]
SHORTCUTS = [section for section in SECTIONS if section.shortcut]
CHARACTERS_A_LINE = 40  # Of the announcement, on the smallest phone.


@register.simple_tag
def icon(name: str) -> SafeString:
    """One of those in parts/icons.html, which are drawn on 24×24."""
    svg = '<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><use href="#icon-{}"/></svg>'
    return format_html(svg, name)


@register.simple_tag
def styles(*names: str) -> SafeString:
    urls = ([static(f"css/{name}.css")] for name in names)
    return format_html_join("", '<link rel="stylesheet" href="{}">', urls)


@register.simple_tag
def script(name: str) -> SafeString:
    return format_html('<script type="module" src="{}"></script>', static(f"js/{name}.js"))


@register.simple_tag
def figure(label: str, value: object) -> SafeString:
    """One of a `dl`'s figures."""
    return format_html("<div><dt>{}</dt><dd>{}</dd></div>", label, formats.localize(value))


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, label: str, route: str, *args: str) -> SafeString:
    """A link that is marked on its own page, and on those under it."""
    address = reverse(route, args=args)
    if context.request.path.startswith(address):
        return format_html('<a href="{}" aria-current="true">{}</a>', address, label)
    return format_html('<a href="{}">{}</a>', address, label)


@register.simple_tag
def columns(*labels: str) -> SafeString:
    """Headings of a table."""
    return format_html_join("", '<th scope="col">{}</th>', zip(labels))


@register.simple_tag
def navigation(path: str, parent: str = "") -> dict[str, object]:
    """A page with a `parent`, such as a typed deal's solution, belongs to that page's section."""
    current = _section_of(links.without_prefix(parent or path))
    aria = "page" if current and current.url == path else "true"
    return {"groups": GROUPS, "shortcuts": SHORTCUTS, "current": current, "aria_current": aria}


@register.simple_tag(takes_context=True)
def daily_habit(context: template.Context) -> Habit:
    """Read once for a page, by its view or by base.html."""
    habit: Habit | None = context.get("habit")
    return habit or streaks.habit_of(_player_in(context))


@register.inclusion_tag("leaderboard/snippets.html#played_today")
def played_today(habit: Habit) -> dict[str, object]:
    """Hides the daily's dot until midnight, once today's attempt is over."""
    return {"is_over": habit.has_played_today, "ms_until_next": days.ms_until_next()}


@register.simple_tag(takes_context=True, name="next_up")
def what_is_next(context: template.Context) -> dict[str, object]:
    """For game/opening.html."""
    board, known = context["board"], context.get("habit")
    # A remark takes its place, and an undealt board is about to get one for a running daily.
    has_remark = board["html"].get("remark") or (known and known.today == Standing.PLAYING)
    if has_remark or board["view"].score.moves:
        return {}
    if (previous := context.get("previous")) and next_up.leads_back_to(previous):
        return {"previous": previous}
    player, habit = _player_in(context), daily_habit(context)
    if player is None or next_up.is_beginner(player, habit):
        return {"is_beginner": True}
    return {"line": context.get("at_home") and next_up.line_for(player, habit)}


def _player_in(context: template.Context) -> Player | None:
    visitor = context.get("visitor")
    return (visitor.player or None) if visitor else None


def _section_of(path: str) -> Section | None:
    if game := re.match(f"/play/{KEY}/", path):
        mode = Game.objects.filter(key=game["key"]).values_list("mode", flat=True).first()
        if section := next((each for each in SECTIONS if mode in each.modes), None):
            return section
    return next((each for each in SECTIONS if each.pages and re.match(each.pages, path)), None)


@register.filter
def is_chosen(name: str) -> bool:
    return not looks_generated(name)


@register.simple_tag
def reports_a_day() -> int:
    return limits.REPORTS.most


@register.simple_tag
def public_head(page: public_pages.PublicPage, origin: str) -> SafeString:
    return search_engines.head(page.route, origin, get_language())


register.filter("public_page", public_pages.at)
register.filter(links.is_local)
register.filter("link", links.to)
register.simple_tag(zone_name, name="time_zone")


@register.filter
def with_zone(moment: datetime, pattern: str = "DATETIME_FORMAT") -> str:
    return f"{formats.date_format(timezone.localtime(moment), pattern)} ({zone_name()})"


@register.filter
def closing_time(day: date) -> str:
    return with_zone(days.closes_at(day), "H:i")


@register.simple_tag
def announcement() -> str:
    """It states its lines, since a board must know how much of the window is left."""
    if not (text := announcements.text_in(get_language())):
        return ""
    markup = '<aside class="announcement" data-lines="{}" aria-label="{}"><p>{}</p></aside>'
    return format_html(markup, ceil(len(text) / CHARACTERS_A_LINE), _("Announcement"), text)


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """Django's tag, the idempotency key, and whose the page is and what it is about.

    The token is also the key, since it is masked anew for each response.
    """
    marker = context.get("whose", "")
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'
        '<input type="hidden" name="{key}" value="{token}">'
        '<input type="hidden" name="{whose}" value="{marker}">{about}',
        key=FIELD,
        token=context.get("csrf_token", ""),
        whose=whose.FIELD,
        marker=marker() if callable(marker) else marker,
        about=about(stale_forms.facts_of(context.get("request"))),
    )


@register.simple_tag
def about(facts: Sequence[stale_forms.Fact]) -> str:
    """For a form that is sent to another address than its page's, or has a pushed region."""
    markup = '<input type="hidden" name="{}" value="{}">'
    return format_html(markup, stale_forms.FIELD, stale_forms.marker_of(facts)) if facts else ""


@register.simple_tag
def preload_modules() -> SafeString:
    """Saves a round trip for each level of imports. The styles and the card backs go first."""
    root = settings.ASSETS / "static"
    paths = [*root.glob("js/*.js"), *root.glob("js/board/*.js")]
    urls = sorted([static(path.relative_to(root).as_posix())] for path in paths)
    return format_html_join("", '<link rel="modulepreload" fetchpriority="low" href="{}">', urls)


@register.simple_tag
def csrf_cookie_name() -> str:
    return cookies.prefix + settings.CSRF_COOKIE_NAME


@register.filter
def qr_code(link: str) -> SafeString:
    code = segno.make(link, micro=False)
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", border=3))
