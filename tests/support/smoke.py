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
    board = bot.start_daily()
    while board.status["status"] == "playing":
        board.play("+".join(board.play("hint").status["hint"]))
    assert "You won!" in board.text("panel")
    assert bot.get("/journey/").text.count("data-step=") >= 200
    bot.close()


if __name__ == "__main__":
    main(sys.argv[1])
