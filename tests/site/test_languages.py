import pytest
from django.test import Client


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
