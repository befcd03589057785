"""The `site` fixture fails each of these if the server logs a traceback."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from game.engine.cards import CARDS_BY_CODE
from game.engine.deal import BadDeal, Deal
from game.models import Game, LogRow
from tests.support.deals import ORDINARY

pytestmark = pytest.mark.slow

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)
NEAR_MISSES = st.fixed_dictionaries(
    {"n": st.integers(-1, 3) | JSON},
    optional={
        "acked": st.integers(-1, 3) | JSON,
        "do": st.sampled_from(["w+p1", "p0", "p21+p22", "undo", "lost:1", "rewind", "resume"])
        | JSON,
        "cards": st.sampled_from(["QS 7H", "KC", "\ud800"]) | JSON,
    },
)
MESSAGES = (
    st.binary()
    | st.text()
    | (JSON | NEAR_MISSES).map(json.dumps)
    | st.text().map(lambda t: t * 200)
)
WORDS = st.sampled_from([*CARDS_BY_CODE, "10h", "ß", "\x00"]) | st.text(max_size=3)
DEALS = st.text() | st.lists(WORDS, max_size=60).map(" ".join)
many = settings(max_examples=120, suppress_health_check=list(HealthCheck))


@pytest.mark.postgres
def test_nothing_sent_to_the_board_changes_it(bot):
    board = bot.deal(ORDINARY)
    cards = board.cards

    @many
    @given(MESSAGES)
    def send(message):
        board.send(message)
        assert (board.cards, board.status["moves"]) == (cards, 0)

    send()
    assert not LogRow.objects.exists()


def test_nothing_sent_to_the_standings_disturbs_them(bot):
    watcher = bot.watch()

    @many
    @given(MESSAGES.filter(lambda message: message != "ping"))
    def send(message):
        nonlocal watcher
        watcher.raw.send(message)
        if len(message.encode() if isinstance(message, str) else message) > 512:
            assert watcher.close_code() == 4429
            watcher = bot.watch()

    send()
    watcher.raw.send("ping")
    watcher.until(lambda: watcher.frames[-1:] == ["<!---->"])
    assert not Game.objects.exists()


def test_any_bytes_as_a_deal_are_explained_and_start_nothing(bot):
    @settings(many, max_examples=50)
    @given(st.binary() | DEALS.map(str.encode))
    def ask(raw):
        query = "".join(f"%{byte:02x}" for byte in raw)
        assert bot.get(f"/play/?deal={query}").status_code == 400

    ask()
    assert not Game.objects.exists()


def test_any_query_on_a_sockets_address_is_survived(bot):
    watcher_path = bot.watch().raw.request.path.split("?")[0]

    @settings(many, max_examples=15)
    @given(st.binary(max_size=12))
    def connect(raw):
        value = "".join(f"%{byte:02x}" for byte in raw)
        socket = bot.connect(f"{watcher_path}?page={value}&by={value}&lang={value}")
        socket.raw.send("ping")
        assert socket.receive()
        socket.raw.close()

    connect()


@many
@given(DEALS | st.permutations(list(CARDS_BY_CODE)).map(" ".join))
def test_the_parser_gives_a_whole_pack_or_names_a_fault(text):
    try:
        outcome = len(set(Deal.parse(text).cards))
    except BadDeal as error:
        outcome = error.cards
    assert outcome == 52 or (isinstance(outcome, str) and outcome)
