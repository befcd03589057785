"""A partial is named in a string, so a wrong name would otherwise show only when it is drawn."""

import re

from django.template.loader import render_to_string

from tests.support.server import ROOT

PACKAGES = ("pyramide_site", "profiles", "leaderboard", "races", "journey", "game", "players")
TEMPLATES = ROOT / "templates"


def test_every_partial_that_is_named_is_defined_and_the_reverse():
    templates = list(TEMPLATES.rglob("*.html"))
    modules = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    named = {
        name
        for path in templates + modules
        for name in re.findall(r'"(\w+/[\w/]+\.html#\w+)"', path.read_text("utf-8"))
    }
    used, defined = (
        {
            f"{path.relative_to(TEMPLATES).as_posix()}#{name}"
            for path in templates
            for name in re.findall(rf"{{% {tag} (\w+)(?: inline)? %}}", path.read_text("utf-8"))
        }
        for tag in ("partial", "partialdef")
    )
    assert named | used == defined


def test_no_page_has_a_time_of_day_without_its_zone():
    """The admin's pages name it in their footer."""
    bare = re.compile(
        r'\|time\b|\|date:"[^"]*(TIME_FORMAT|:i)|\b(at|by|from|until|before) \d+:\d\d'
    )
    pages = [path for path in TEMPLATES.rglob("*.html") if path.parent.name != "admin"]
    assert [path.name for path in pages if bare.search(path.read_text("utf-8"))] == []


def test_a_partial_is_drawn_alone_and_escaped():
    html = render_to_string("game/snippets.html#solving", {"refusal": "<b>"})
    assert html == "&lt;b&gt;\n"
