"""What a chat gets when it follows a link: a title and a picture, and nothing that is hidden."""

import html
import re
from io import BytesIO

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from PIL import Image

from leaderboard.models import Attempt, Standing
from players.models import Player
from pyramide_site.previews import drawing, lettering, scenes, views
from pyramide_site.previews.subjects import Picture
from races.tournaments.models import Tournament
from realtime import limits
from tests.support.deals import QUICK
from tests.support.markup import text_of
from tests.support.visitors import Visitor

DAY = "2026-06-10"


@pytest.fixture
def drawn(monkeypatch):
    """The pictures that were asked of Pillow, which is spared the work."""
    pictures = []
    monkeypatch.setattr(drawing, "png", lambda picture: pictures.append(picture) or b"png")
    views.png_of.cache_clear()
    yield pictures
    views.png_of.cache_clear()


def preview_of(path):
    page = Client().get(path).text
    found = re.findall(r'<meta property="og:(\w+)" content="([^"<>]*)">', page)
    assert len(found) == len(dict(found))
    return {name: html.unescape(value) for name, value in found}


def fetched(picture):
    response = Client().get(picture)
    assert not response.cookies
    return response.status_code


def test_each_link_has_its_own_title_and_picture_and_stores_nothing(guest, clock, drawn):
    won = guest.with_account("Søren").win(DAY, clock, 78).game
    challenge = guest.game_at(f"/play/?deal={QUICK}")
    _, invitation = guest.make_club('<b>"Ærø"')
    room = guest.post("/race/tournament/").url.removesuffix("screen/")
    Tournament.objects.update(name="Julecup")
    titles = {
        "/daily/": "Dagens kabale · Pyramidekabale",
        "/en/daily/": "Daily deal · Pyramidekabale",
        f"/daily/{DAY}/": "Dagens kabale, 10. juni 2026",
        f"/daily/result/{won.key}/": "Søren vandt dagens kabale på 1:18",
        f"/challenge/{challenge.key}/": "Søren udfordrer dig",
        invitation: 'Du er inviteret til <b>"Ærø"',
        room: "Julecup · Turnering",
    }
    with CaptureQueriesContext(connection) as made:
        previews = {path: preview_of(path) for path in titles}
        assert {fetched(each["image"]) for each in previews.values()} == {200}
    assert {path: each["title"] for path, each in previews.items()} == titles
    assert {each["sql"].split()[0] for each in made} == {"SELECT"}
    headlines = ["Dagens kabale", "Daily deal", "Dagens kabale", "1:18", "Søren", '<b>"Ærø"']
    assert [each.headline for each in drawn] == [*headlines, "Julecup"]
    assert Tournament.objects.get().key not in previews[room]["image"]

    guest.post(f"{guest.player.memberships.get().club.get_absolute_url()}renew/")
    Tournament.objects.update(is_locked=True)
    Player.objects.update(is_active=False)
    assert [fetched(each["image"]) for each in previews.values()] == [200] * 3 + [404] * 4
    assert fetched(f"/previews/da/challenge/{won.key}.png") == 404


def test_a_shared_result_shows_no_card_and_hides_what_the_lists_hide(guest, clock, drawn):
    won = guest.with_account("Søren").win(DAY, clock, 78)
    link = f"/daily/result/{won.game.key}/"
    page, picture = Visitor().page(link), preview_of(link)["image"]
    assert re.search("Søren won the daily deal.*1:18.*16.*Play today’s deal", text_of(page))
    assert "data-card" not in page
    stranger = Visitor().with_account("Åse")
    for route in ("play/{}/", "play/{}/review/", "play/{}/solution/", "challenge/{}/"):
        assert stranger.get("/" + route.format(won.game.key)).status_code == 404

    Player.objects.update(is_unlisted=True)
    assert "Søren" not in Visitor().page(link)
    assert (fetched(picture), drawn[-1].above) == (200, "En spiller")

    for standing, is_banned in (("unlisted", True), ("hidden", False), ("too_fast", False)):
        Attempt.objects.update(standing=Standing(standing))
        Player.objects.update(is_banned=is_banned)
        assert (Visitor().get(link).status_code, fetched(picture)) == (404, 404)
        assert f"/daily/{DAY}/</textarea>" in guest.page("/daily/")


@pytest.mark.parametrize(
    "rest", ["sv/daily/today", "da/daily/2999-01-01", "da/daily/hej", "da/hej/1", "da/room/1"]
)
def test_an_address_cannot_choose_the_words(db, rest):
    assert fetched(f"/previews/{rest}.png") == 404


@pytest.mark.parametrize("limit", ["PICTURES", "PICTURES_IN_ALL"])
def test_drawing_is_limited_and_a_kept_picture_is_free(db, clock, drawn, settings, limit):
    settings.LIMITS = {limit: 2}
    outer = limits.address.set("192.0.2.1")
    try:
        answers = [fetched(f"/previews/da/daily/2026-06-0{day}.png?v={day}") for day in "11231"]
    finally:
        limits.address.reset(outer)
    assert (answers, len(drawn)) == ([200, 200, 200, 429, 200], 2)


def test_letters_that_the_typeface_lacks_never_become_boxes():
    names = ["Ærø A\u030ase", "Søstrene 🎉", "Łukasz Ольга", "山田 Bo"]
    assert [lettering.drawable(each) for each in names] == ["Ærø Åse", "Søstrene", names[2], ""]
    unknown = Picture("club", "", names[3], "", "en klub")
    assert drawing.png(unknown) == drawing.png(unknown._replace(headline="en klub"))


@pytest.mark.parametrize("name", ["W" * 24, "Ærøskøbing Kabale- og Kaffeklub på Åvej", "Bo"])
def test_a_name_is_kept_whole_and_within_its_width(name):
    size, lines = lettering.fitted(name, drawing.WIDTH, drawing.LARGE, 208)
    assert "".join(lines).replace(" ", "") == name.replace(" ", "")
    assert max(lettering.font(size).getlength(each) for each in lines) <= drawing.WIDTH


@pytest.mark.slow
@pytest.mark.parametrize("scene", scenes.SCENES)
def test_each_scene_has_the_size_that_chats_want(scene):
    png = drawing.png(Picture(scene, "Åse", "1:18", "68 træk\n10. juni 2026"))
    assert (Image.open(BytesIO(png)).size, len(png) < 300_000) == ((1200, 630), True)


def test_a_name_too_wide_for_the_smallest_letters_is_shortened():
    _, lines = lettering.fitted("W" * 40, drawing.WIDTH, drawing.LARGE, 208)
    assert (len(lines), lines[-1][-2:]) == (3, "W…")
