"""The short cuts for simple websocket frames, against the websockets library."""

from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from pyramide_site.serving import frames
from tests.support.deals import ORDINARY


def from_browser(payload, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


@given(st.sampled_from([1, 125, 126, 127, 65_535]) | st.integers(1, 3000))
def test_a_frame_is_written_as_the_library_writes_it(length):
    payload = b"x" * length
    assert frames.text(payload) == Frame(Opcode.TEXT, payload).serialize(mask=False)


@given(st.text(st.characters(codec="ascii"), min_size=1, max_size=125))
def test_a_short_message_is_read(text):
    assert frames.short_text_in(from_browser(text.encode())) == text.encode()


def test_anything_else_is_left_to_autobahn():
    whole = from_browser(b"ping")
    unusual = [
        *(whole[:cut] for cut in range(len(whole))),
        whole * 2,
        from_browser(b"x" * 126),
        from_browser("æ".encode()),
        from_browser(b"ping", fin=False),
        from_browser(b"ping", Opcode.BINARY),
        from_browser(b"ping", Opcode.PING),
        Frame(Opcode.TEXT, b"unmasked!!").serialize(mask=False),
    ]
    assert set(map(frames.short_text_in, unusual)) == {None}


def test_messages_that_arrive_in_pieces_or_together_are_played_like_any_other(bot):
    board = bot.deal(ORDINARY)
    first, second, third = (from_browser(board.message("draw", n).encode()) for n in (1, 2, 3))
    for data in (first[:9], first[9:] + second, third):
        board.raw.socket.sendall(data)
    board.raw.send(iter(board.message("draw", 4).partition(",")))
    board.until(lambda: board.status["moves"] == 4)
    assert board.status["acked"] == 4
