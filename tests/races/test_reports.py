from players.models import Player, Report
from profiles import lifecycle
from races.models import Race
from tests.players.test_reports import flags
from tests.support.markup import text_of
from tests.support.visitors import play

RUDE = "Bo (<b>grim</b>)"


def finish(party):
    for game in party.race():
        play(game, "give-up")
    party.wait(1)
    return Race.objects.get().get_absolute_url()


def report(visitor, result, name):
    return text_of(visitor.post(f"{result}report/", {"name": name}, follow=True).text)


def test_a_result_has_flags_for_rivals_and_answers_for_the_rest(party):
    result = finish(party)
    assert flags(party.ann.page(result)) == ["Bo", "Cy"]
    assert "your own name" in report(party.ann, result, "Ann")
    assert "one of our computers" in report(party.ann, result, "Bo (computer)")
    party.cy.post("/privacy/delete/")
    assert "Nobody goes by" in report(party.ann, result, "Cy")
    assert not Report.objects.exists()


def test_a_hidden_nickname_leaves_the_result_and_the_room_and_cannot_come_back(party):
    party.bo.sign_up("Bo")
    party.press(party.bo, "join", nickname=RUDE)
    result = finish(party)
    assert f"will look at the name {RUDE}" in report(party.ann, result, RUDE)
    lifecycle.uphold(Report.objects.get())
    assert "grim" not in party.ann.page(result) + party.ann.page(party.address)
    assert "has hidden that name" in party.press(party.bo, "join", nickname=RUDE)
    assert Player.objects.get(username="bo").name == "Bo"
