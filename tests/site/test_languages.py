import re
from datetime import date

import pytest
from django.test import Client
from django.utils import translation
from django.utils.formats import date_format

from leaderboard.dailies import days


@pytest.mark.parametrize(
    ("asked", "expected"),
    [("", "da"), ("de", "da"), ("da,en;q=0.8", "da"), ("en-GB,en", "en"), ("sv,en;q=0.5", "en")],
)
def test_danish_is_the_default_and_the_browsers_language_is_honoured(db, asked, expected):
    page = Client().get("/", headers={"accept-language": asked}).text
    assert f'<html lang="{expected}"' in page
    assert ("Start forfra" in page, "Restart" in page) == (expected == "da", expected == "en")


def test_the_switch_outweighs_the_browser_and_returns_to_the_page(guest):
    response = guest.post("/language/", {"language": "da", "next": "/leaderboard/?by=moves"})
    assert response.url == "/leaderboard/?by=moves"
    assert "Topliste" in guest.page(response.url)


def test_a_socket_speaks_its_pages_language(new_bot):
    bots = {"da": new_bot(), "en": new_bot()}
    for bot in bots.values():
        bot.get("/")
    danish, english = (
        bot.connect(f"/ws/start/guide/?page=12345678&lang={language}")
        for language, bot in bots.items()
    )
    for socket in (danish, english):
        socket.receive()
        socket.raw.send('{"n": 1, "do": "p3+p4", "cards": "6H 7S"}')
    for socket in (danish, english):
        socket.receive()
    assert danish.text("announcer") == "Fjernede hjerter 6 og spar 7. Frit nu: ruder konge."
    assert english.text("announcer").startswith("Removed the 6 of hearts and 7 of spades.")


def language_of(response):
    return re.search('<html lang="(..)"', response.text)[1]


def test_the_prefix_outweighs_the_cookie_and_leaves_it_alone(db):
    client = Client(headers={"accept-language": "da"})
    client.post("/language/", {"language": "da"})
    assert [language_of(client.get(path)) for path in ("/en/daily/", "/daily/")] == ["en", "da"]


def test_a_newcomer_who_arrives_in_english_stays_in_english(db):
    client = Client(headers={"accept-language": "da"})
    assert client.get("/en").url == "/en/"
    client.get("/en/")
    assert language_of(client.get("/me/")) == "en"


def test_an_english_link_does_not_change_a_players_language(db):
    client = Client()
    client.get("/daily/")
    client.post(f"/daily/{days.today()}/start/")
    assert [language_of(client.get(path)) for path in ("/en/daily/", "/me/")] == ["en", "da"]


@pytest.mark.parametrize(("page", "expected"), [("en", "Restart"), ("../x", "Start forfra")])
def test_a_part_of_a_page_comes_in_that_pages_language_and_changes_no_choice(db, page, expected):
    client = Client()
    client.post("/language/", {"language": "da"})
    part = client.post("/play/new/", headers={"hx-request": "true", "pyramide-language": page})
    assert expected in part.text
    assert language_of(client.get("/me/")) == "da"


@pytest.mark.parametrize(
    ("language", "page", "expected"),
    [
        ("da", "/en/leaderboard/?by=moves", "/leaderboard/?by=moves"),
        ("en", "/leaderboard/?by=moves", "/en/leaderboard/?by=moves"),
        ("da", "/en/", "/"),
        ("en", "/me/", "/me/"),
    ],
)
def test_the_switch_leads_to_the_same_page_in_the_other_language(db, language, page, expected):
    client = Client()
    client.get(page)
    response = client.post("/language/", {"language": language, "next": page}, follow=True)
    assert (response.redirect_chain, language_of(response)) == ([(expected, 302)], language)


def test_cached_parts_link_within_the_address_that_they_are_shown_at(db):
    client = Client(headers={"accept-language": "en"})
    for prefix in ("", "/en", ""):
        page = client.get(f"{prefix}/daily/").text
        assert set(re.findall(r'<a [^>]*href="(/en|)/(?:race|journey|privacy)/"', page)) == {prefix}
        assert f'href="{prefix}/daily/" aria-current="page"' in page


def test_only_public_pages_have_a_prefix_and_only_for_english(db):
    assert {Client().get(path).status_code for path in ("/en/me/", "/da/", "/en-gb/")} == {404}


def test_english_dates_are_british():
    with translation.override("en"):
        shown = [
            date_format(date(2026, 3, 4), name) for name in ("DATE_FORMAT", "MONTH_DAY_FORMAT")
        ]
        assert [*shown, date_format(date(2026, 3, 4), "SHORT_DATE_FORMAT")] == [
            "4 March 2026",
            "4 March",
            "04/03/2026",
        ]
