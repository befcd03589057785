from tests.support.deals import QUICK

NONE_GONE = ["0000000000000", "4444444444444"]


def test_the_count_follows_removals_undo_and_restart(bot):
    board = bot.deal(QUICK)
    assert board.status["count"] == NONE_GONE
    five_and_eight = ["0000100100000", "4444344344444"]
    assert board.play("p21+p22").status["count"] == five_and_eight
    assert board.play("p27").status["count"] == ["0000100100001", "4444344344443"]
    assert board.play("undo").status["count"] == five_and_eight
    assert bot.sit(board.path).status["count"] == five_and_eight
    assert board.play("restart").status["count"] == NONE_GONE


def test_a_card_that_is_only_drawn_has_not_gone(bot):
    board = bot.deal(QUICK).play("draw")
    assert "count" not in board.status
    assert bot.sit(board.path).status["count"] == NONE_GONE


def test_a_pause_withholds_the_count_and_playing_on_brings_it_back(bot):
    board = bot.deal(QUICK).play("p27", "pause")
    assert board.status["count"] == NONE_GONE
    assert board.play("resume").status["count"][0] == "0000000000001"
