"""The engine behind Safari on an iPad, as WebKitGTK in a window of its own."""

import os
import subprocess
from itertools import groupby
from urllib.parse import urlencode

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.webkitgtk.service import Service

from tests.support.deals import QUICK, QUICK_LINE
from tests.support.programs import require
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

HOW = "Install it: apt-get install webkit2gtk-driver xvfb"
# Every kind of move, and a card from every place.
LINE = [*["draw"] * 7, "w+p22", *["draw"] * 3, "w+p21", *["draw"] * 14, "recycle", *QUICK_LINE[1:]]


@pytest.fixture
def display():
    command = [
        require("Xvfb", HOW),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1200x1200x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        yield f":{int(screen.stdout.readline())}"
        screen.terminate()


@pytest.fixture
def webkit(display):
    environment = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    service = Service(require("WebKitWebDriver", HOW), env=environment)
    with webdriver.WebKitGTK(options=webdriver.WebKitGTKOptions(), service=service) as driver:
        driver.set_window_size(820, 1100)
        yield driver


def test_a_whole_game_is_won_in_webkit(webkit, site):
    def board(name):
        return webkit.find_element(By.ID, "board").get_dom_attribute(f"data-{name}")

    webkit.get(f"{site.url}/play/?{urlencode({'deal': QUICK})}")
    eventually(lambda: board("connected") == "true")
    count = 0
    for move, run in groupby(LINE):
        # Draws in a row go in one burst, so that WebKit paints their animations together.
        times, clicks = len(list(run)), webdriver.ActionChains(webkit, duration=0)
        for slot in ["stock"] if move in ("draw", "recycle") else move.split("+"):
            clicks.move_to_element(webkit.find_element(By.CSS_SELECTOR, f'[data-slot="{slot}"]'))
            for _ in range(times):
                clicks.click()
        clicks.perform()
        count += times
        eventually(lambda count=count: board("moves") == str(count))
    assert board("status") == "won"
