from itertools import groupby
from urllib.parse import urlencode

import pytest

from tests.browser.firefox import running
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.waiting import eventually

# Every kind of move, and a card from every place.
LINE = [*["draw"] * 7, "w+p22", *["draw"] * 3, "w+p21", *["draw"] * 14, "recycle", *QUICK_LINE[1:]]
PRESS, RELEASE = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
# Firefox logs no failed load. It also fails the preload of a module that has a script tag.
REPORT_FAILED_LOADS = """() => addEventListener("error", ({ target }) => {
  if (target !== window && target.rel !== "modulepreload") console.error(target.outerHTML);
}, true)"""


@pytest.fixture
def firefox(tmp_path):
    with running(tmp_path) as browser:
        browser.before_each_page(REPORT_FAILED_LOADS)
        yield browser


@pytest.mark.slow
def test_a_whole_game_is_won_in_firefox_by_dragging_and_clicking(firefox, site):
    firefox.open(f"{site.url}/play/?{urlencode({'deal': QUICK})}")
    eventually(lambda: firefox.find('#board[data-connected="true"]'))
    count = 0
    for move, run in groupby(LINE):
        slots = ["stock"] if move in ("draw", "recycle") else move.split("+")
        first, *second = (firefox.point_at(f'#board [data-slot="{slot}"]') for slot in slots)
        times = len(list(run))
        if second and count % 2:
            firefox.use_mouse([first, PRESS, *second, RELEASE])
        else:
            for place in (first, *second):
                firefox.use_mouse([place, *[PRESS, RELEASE] * times])
        count += times
        eventually(lambda count=count: firefox.find(f'#board[data-moves="{count}"]'))
    assert firefox.find('#board[data-status="won"]')
    assert firefox.errors == []
