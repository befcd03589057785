"""Plays today's deal on the installed site at the given address. Run by .ci/check-installs."""

import re
import sys
from types import SimpleNamespace

from tests.support.bot import Bot


def main(address):
    bot = Bot(SimpleNamespace(url=address))
    assert bot.get("/healthz").text == "ok\n"
    page = bot.http.get(address, headers={"Accept-Language": "da"}).text
    assert "Start forfra" in page
    assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page)
    assert len(assets) > 10
    assert {bot.get(asset).status_code for asset in assets} == {200}
    start_screen = bot.get("/daily/").text
    board = bot.start_daily()
    while board.status["status"] == "playing":
        board.play("+".join(board.play("hint").status["hint"]))
    assert "You won!" in board.text("panel")
    assert bot.get("/journey/").text.count("data-step=") >= 200
    for path in ("/rules/", "/en/rules/", "/about/", "/sitemap.xml"):
        assert bot.get(path).status_code == 200
    # Drawing needs Pillow and a typeface, which nothing else imports.
    picture = re.search(r'og:image" content="[^"]*(/previews/[^"]+)"', start_screen)
    assert bot.get(picture[1].partition("?")[0]).content.startswith(b"\x89PNG")
    bot.close()


if __name__ == "__main__":
    main(sys.argv[1])
