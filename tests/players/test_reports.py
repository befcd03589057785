import re

import pytest

from players.models import Player, Report
from realtime import limits
from tests.support.bot import PASSWORD
from tests.support.markup import text_of
from tests.support.visitors import Visitor, said_by

DAY, LIST = "2026-06-10", "/admin/players/report/"


def named(name):
    return Visitor().with_account(name)


def report(visitor, name):
    """Returns what the next page would say."""
    response = visitor.post("/report/", {"name": name})
    assert response.status_code == 302
    visitor.cookies.pop("messages")
    return said_by(response)


def flags(page):
    return re.findall(r'form="report" name="name" value="([^"]*)"', page)


def listed(moderator):
    rows = r'field-name">([^<]*)</\w+><td class="field-reporters">(\d+)'
    return re.findall(rows, moderator.page(LIST))


def act(moderator, action, **fields):
    chosen = re.findall(r'name="_selected_action" value="(\d+)"', moderator.page(LIST))[0]
    sent = {"action": action, "_selected_action": chosen, **fields}
    return text_of(moderator.post(LIST, sent, follow=True).text)


@pytest.fixture
def moderator(guest):
    (visitor := Visitor()).force_login(Player.objects.create_superuser("Vagten", PASSWORD))
    return visitor


def test_a_list_has_a_flag_only_for_names_that_others_have_chosen(guest, clock):
    for each in (guest.with_account("Inge"), named("Grimrian"), Visitor()):
        each.win(DAY, clock)
    for span in ("", "week/", "streaks/"):
        page = guest.page(f"/leaderboard/{span}")
        assert (flags(page), "You can report 10 names a day" in page) == (["Grimrian"], True)


def test_a_name_is_reported_once_with_a_receipt_and_the_way_back(guest):
    Visitor().post("/accounts/name/", {"name": "Ærø Bo"})
    sent = {"name": "Ærø Bo (guest)", "next": "/leaderboard/week/?page=2"}
    assert guest.post("/report/", sent).url == sent["next"]
    assert "will look at the name Ærø Bo (guest)" in guest.reads("/leaderboard/")
    assert "already reported" in report(guest, sent["name"])
    assert Report.objects.count() == 1
    assert guest.post("/report/", sent | {"next": "//kabale.example/"}).url == "/leaderboard/"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("Inge", "your own name"),
        ("Modig Odder 12", "We made that name up"),
        ("Bo (computer)", "one of our computers"),
        *((name, "Nobody goes by") for name in ("Borte", "", "\0", "x" * 500, "A player")),
    ],
)
@pytest.mark.postgres
def test_what_cannot_be_reported_is_answered_plainly(guest, name, answer):
    guest.with_account("Inge")
    assert (answer in report(guest, name), Report.objects.count()) == (True, 0)


def test_reports_are_limited_for_a_player_and_for_an_address(guest, settings):
    settings.LIMITS = {"REPORTS": 1, "REPORTS_PER_ADDRESS": 2}
    named("Ann"), named("Bo")

    def status(visitor, name):
        return visitor.post("/report/", {"name": name}).status_code

    assert [status(guest, name) for name in ("Ann", "Ann", "Bo")] == [302, 302, 429]
    token = limits.address.set("192.0.2.1")
    assert [status(Visitor(), "Bo") for _ in range(3)] == [302, 302, 429]
    limits.address.reset(token)


@pytest.mark.postgres
def test_the_admin_groups_reports_by_name_and_hides_it_after_asking(guest, moderator):
    named("Ann")
    rude = named("Grimrian")
    for visitor, name in ((guest, "Ann"), (guest, "Grimrian"), (Visitor(), "Grimrian")):
        report(visitor, name)
    assert listed(moderator) == [("Grimrian", "2"), ("Ann", "1")]
    assert "Hide these names?" in act(moderator, "hide_name")
    assert "Names hidden (1): Grimrian" in act(moderator, "hide_name", confirmed="yes")
    assert "has hidden your name" in rude.reads("/me/")
    assert listed(moderator) == [("Ann", "1")]


def test_a_dismissed_name_stays_and_only_someone_new_can_report_it_again(guest, moderator):
    named("Ann")
    report(guest, "Ann")
    assert "Reports dismissed (1): Ann" in act(moderator, "dismiss")
    assert ("already reported" in report(guest, "Ann"), listed(moderator)) == (True, [])
    report(Visitor(), "Ann")
    assert listed(moderator) == [("Ann", "1")]


def test_hiding_spares_a_name_taken_since_and_bars_the_reported_one(guest, moderator):
    rude = named("Grimrian")
    report(guest, "Grimrian")
    rude.post("/accounts/name/", {"name": "Artig"})
    act(moderator, "hide_name", confirmed="yes")
    assert "playing as Artig" in rude.reads("/me/")
    assert "has hidden that name" in rude.post("/accounts/name/", {"name": "Grimrian"}).text


def test_hiding_a_name_from_the_list_of_players_closes_its_reports(guest, moderator):
    Visitor().post("/accounts/name/", {"name": "Grimrian"})
    report(guest, "Grimrian (guest)")
    chosen = {"action": "hide_name", "_selected_action": Report.objects.get().player_id}
    moderator.post("/admin/players/player/", chosen | {"confirmed": "yes"})
    assert listed(moderator) == []


@pytest.mark.postgres
def test_reports_follow_a_log_in_without_doubles_or_reports_of_oneself(guest):
    inge, ann = named("Inge"), named("Ann")
    named("Bo")
    guest.post("/accounts/name/", {"name": "Gæsten"})
    for visitor, name in [
        *((guest, name) for name in ("Ann", "Bo", "Inge")),
        *((inge, name) for name in ("Ann", "Gæsten (guest)")),
        (ann, "Gæsten (guest)"),
    ]:
        report(visitor, name)
    guest.log_in("Inge")
    assert sorted(Report.objects.values_list("reporter__name", "player__name", "name")) == [
        ("Ann", "Inge", "Gæsten (guest)"),
        ("Inge", "Ann", "Ann"),
        ("Inge", "Bo", "Bo"),
    ]


def test_an_export_holds_reports_but_never_who_reported_one(guest):
    inge, rude = named("Inge"), named("Grimrian")
    report(inge, "Grimrian")
    assert inge.download()["reports_made"][0]["name"] == "Grimrian"
    theirs = rude.download()
    assert theirs["reported_names"] == [{"name": "Grimrian", "reports": 1}]
    assert "Inge" not in str(theirs)


@pytest.mark.parametrize("leaving", [0, 1])
def test_a_report_goes_with_either_player(guest, leaving):
    both = named("Inge"), named("Grimrian")
    report(both[0], "Grimrian")
    both[leaving].post("/privacy/delete/", {"password": PASSWORD})
    assert (Player.objects.count(), Report.objects.count()) == (1, 0)
