import json

from websockets.frames import Frame, Opcode

from game.models import LogRow
from tests.support.deals import ORDINARY

NONSENSE = "That message made no sense, so nothing has changed."
REFUSED = [
    ({"do": "p21+p22", "cards": "QS 7H"}, "12 + 7 = 19. A pair must make 13."),
    ({"do": "p21", "cards": "QS"}, "Only a king goes alone."),
    ({"do": "p21+p25", "cards": "QH AH"}, "The cards have moved. Have another look."),
    ({"do": "w", "cards": "KC"}, "Only open cards can be removed."),
    ({"do": "recycle"}, "There are still cards in the stock."),
    ({"do": "undo"}, "There is nothing to undo."),
    ({"do": "rewind"}, "There is nothing to rewind to."),
    ({"do": "p21+p25"}, NONSENSE),
    ({"do": "hint:draw"}, NONSENSE),
    ({"do": "owner"}, NONSENSE),
    ({"do": ["draw"]}, NONSENSE),
]
MALFORMED = [
    *("", "{", "[]", "null", "[" * 500, b"\xff\x00"),
    *('{"n": true, "do": "draw"}', '{"n": 1e99, "do": "draw"}'),
]


def test_a_refused_input_is_acknowledged_with_its_reason_and_changes_nothing(bot):
    board = bot.deal(ORDINARY)
    cards = board.cards
    for counter, (fields, reason) in enumerate(REFUSED, start=1):
        board.send(json.dumps({"n": counter} | fields))
        assert (board.said, board.status["acked"]) == (reason, counter)
    assert (board.cards, board.status["moves"], LogRow.objects.count()) == (cards, 0, 0)


def test_a_malformed_message_gets_a_short_answer_and_play_goes_on(bot):
    board = bot.deal(ORDINARY)
    for moves, message in enumerate(MALFORMED, start=1):
        assert len(board.send(message)) < 400, message
        assert board.said == NONSENSE, message
        assert (board.play("draw").status["moves"], board.said) == (moves, "")


def test_an_oversized_message_gets_a_short_answer_and_play_goes_on(bot):
    board = bot.deal(ORDINARY)
    assert len(board.send(json.dumps({"n": 1, "do": "draw", "padding": "æ" * 100_000}))) < 400
    assert "too long" in board.said
    assert board.play("draw").status["moves"] == 1


def test_guessing_a_face_down_card_gets_the_same_answer_right_or_wrong(bot):
    board = bot.deal(ORDINARY)
    answers = set()
    for counter, guess in enumerate(["KC", "KS"], start=1):  # The first is right.
        board.send(json.dumps({"n": counter, "do": "p20", "cards": guess}))
        answers.add(board.regions["refusal"])
    assert len(answers) == 1


def test_messages_that_arrive_in_pieces_or_together_are_played_like_any_other(bot):
    board = bot.deal(ORDINARY)
    first, second, third = (
        Frame(Opcode.TEXT, board.message("draw", n).encode()).serialize(mask=True)
        for n in (1, 2, 3)
    )
    for data in (first[:9], first[9:] + second, third):
        board.raw.socket.sendall(data)
    board.raw.send(iter(board.message("draw", 4).partition(",")))
    board.until(lambda: board.status["moves"] == 4)
    assert board.status["acked"] == 4
