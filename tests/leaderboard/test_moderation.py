import re

import pytest
from django.contrib.admin.models import LogEntry

from leaderboard.clubs.models import Member
from leaderboard.models import Attempt, Tally
from players import notices
from players.models import Player
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK
from tests.support.forms import hidden_fields
from tests.support.visitors import Visitor

DAY = "2026-06-10"


@pytest.fixture
def moderator(guest, clock):
    (visitor := Visitor()).force_login(Player.objects.create_superuser("Vagten", PASSWORD))
    return visitor


def act(moderator, action, row, *, follow=False):
    """Returns the list that it leads back to, if that is followed."""
    address = f"/admin/{row._meta.app_label}/{row._meta.model_name}/"
    fields = {"action": action, "_selected_action": row.pk, "confirmed": "yes"}
    response = moderator.post(address, fields, follow=follow)
    assert response.status_code == 200 if follow else response.url == address
    return response.text


def test_a_held_back_result_shows_its_timings_and_can_be_released_and_hidden(
    guest, moderator, clock
):
    guest.win(DAY, clock, seconds=2)
    attempt = Attempt.objects.get()
    assert f"/{attempt.pk}/change/" in moderator.page(
        "/admin/leaderboard/attempt/?standing__exact=too_fast"
    )
    assert "2000, 0, 0" in moderator.page(f"/admin/leaderboard/attempt/{attempt.pk}/change/")
    act(moderator, "release", attempt)
    assert ([row.ms for row in guest.standings()], Tally.objects.count()) == ([2000], 4)
    act(moderator, "hide", attempt)
    assert (guest.standings(), Tally.objects.count()) == ([], 0)
    assert "a moderator has taken it off" in guest.reads("/leaderboard/")


def test_a_hidden_name_is_gone_from_the_lists_and_still_logs_in(guest, moderator, clock):
    guest.with_account("Grimrian")
    guest.win(DAY, clock)
    act(moderator, "hide_name", Player.objects.get(name="Grimrian"))
    assert "Grimrian" not in guest.page("/leaderboard/") + guest.page("/leaderboard/week/")
    assert len(guest.standings()) == 1
    assert Visitor().log_in("Grimrian").status_code == 302
    assert "You still log in as “grimrian”" in guest.reads("/me/")
    assert "has hidden that name" in guest.post("/accounts/name/", {"name": "GRIMRIAN"}).text


def test_a_ban_covers_lists_and_clubs_follows_a_sign_up_and_can_be_lifted(guest, moderator, clock):
    guest.win(DAY, clock)
    _, invitation = moderator.make_club()
    guest.join_club(invitation, "Bo")
    act(moderator, "ban", Attempt.objects.get().player)
    guest.sign_up("Inge")
    assert (guest.standings(), Member.objects.count()) == ([], 1)
    assert "banned" in guest.post(invitation, {"nickname": "Bo"}).text
    act(moderator, "lift_ban", Player.objects.get(name="Inge"))
    assert [row.name for row in guest.standings()] == ["Inge"]


def test_lifting_a_ban_gives_clubs_back_and_meanwhile_the_name_is_on_no_challenge(guest, moderator):
    guest.with_account("Inge")
    club, _ = guest.make_club()
    challenge = f"/challenge/{guest.game_at(f'/play/?deal={QUICK}').key}/"
    act(moderator, "ban", inge := Player.objects.get(name="Inge"))
    assert (guest.get(club).status_code, "Inge" in Visitor().page(challenge)) == (404, False)
    act(moderator, "lift_ban", inge)
    assert (guest.get(club).status_code, "Inge" in Visitor().page(challenge)) == (200, True)


def test_a_banned_guest_does_not_take_the_households_account_with_them(guest, moderator, clock):
    Visitor().with_account("Mor")
    guest.win(DAY, clock)
    act(moderator, "ban", Attempt.objects.get().player)
    guest.log_in("Mor")
    assert (Player.objects.get(name="Mor").is_banned, guest.standings()) == (False, [])


def test_a_banned_guest_gets_nothing_back_by_becoming_another_guest(guest, moderator, clock):
    guest.win(DAY, clock)
    guest.join_club(moderator.make_club()[1], "Bo")
    act(moderator, "ban", Attempt.objects.get().player)
    guest.post((other := Visitor()).device_link())
    assert (guest.player, guest.player.is_banned) == (other.player, False)
    assert (guest.standings(), Member.objects.count()) == ([], 1)


def test_a_new_password_logs_out_and_works_at_once_after_five_wrong_ones(guest, moderator):
    guest.with_account("Inge")
    forgetful = Visitor()
    for _ in range(5):
        forgetful.log_in("Inge", "forkert")
    page = act(moderator, "new_password", Player.objects.get(name="Inge"), follow=True)
    assert forgetful.log_in("Inge", page.split("Inge: ", 1)[1][:12]).status_code == 302
    assert "You are a guest" in guest.reads("/me/")


@pytest.mark.parametrize("first_name", ["/accounts/name/", "/accounts/signup/"])
def test_a_hidden_name_cannot_be_taken_again_by_way_of_another(guest, moderator, first_name):
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    guest.post(first_name, {"name": "Grimrian", "username": "Grimrian", **passwords})
    act(moderator, "hide_name", Player.objects.get(name__startswith="Grimrian"))
    assert not Player.objects.filter(name__startswith="Grimrian").exists()
    assert guest.post("/accounts/name/", {"name": "Pænrian"}).status_code == 302
    assert "has hidden that name" in guest.post("/accounts/name/", {"name": "GRÍMRIAN"}).text


def test_a_guests_hidden_name_is_refused_at_sign_up_and_after(guest, moderator):
    guest.post("/accounts/name/", {"name": "Grimrian"})
    act(moderator, "hide_name", Player.objects.get(username=None))
    assert "has hidden that name" in guest.sign_up("Grimrian").text
    guest.sign_up("Inge")
    assert "has hidden that name" in guest.post("/accounts/name/", {"name": "Grimrian"}).text


def test_a_name_that_was_hidden_by_the_first_release_stays_refused(guest):
    guest.with_account("Grimrian")
    Player.objects.update(name="Modig Odder 42")
    guest.post("/accounts/name/", {"name": "Inge"})
    assert "has hidden that name" in guest.post("/accounts/name/", {"name": "Grimrian"}).text


def test_each_action_says_whom_it_changed_and_tells_the_player(guest, moderator, clock):
    guest.with_account("Inge")
    guest.win(DAY, clock)
    inge, attempt = Player.objects.get(name="Inge"), Attempt.objects.get()
    for action, row, receipt, notice in [
        ("hide", attempt, f"Results hidden (1): Inge {DAY}", f"your result from {DAY} off"),
        ("release", attempt, f"Results released (1): Inge {DAY}", "approved your result"),
        ("ban", inge, "Players banned (1): Inge", "taken you off the public lists"),
        ("lift_ban", inge, "Bans lifted (1): Inge", "lifted your ban"),
        ("hide_name", inge, "Names hidden (1): Inge", "has hidden your name, so you now play as"),
    ]:
        act(moderator, action, row)
        assert notice in " ".join(notices.take(guest.player))
        both = act(moderator, action, row, follow=True)
        assert (both.count(receipt), both.count("nothing was changed")) == (1, 1)


@pytest.mark.parametrize("action", ["hide_name", "new_password"])
def test_an_action_that_cannot_be_undone_asks_first_and_names_its_objects(guest, moderator, action):
    def fields_in(page):
        return dict(re.findall(r'<input type="hidden" name="(\w+)" value="(\w+)"', page))

    guest.with_account("Inge")
    address, inge = "/admin/players/player/", Player.objects.filter(name="Inge")
    before = inge.values().get()
    chosen = {"action": action, "index": 0, "_selected_action": before["id"]}
    question = moderator.post(address, fields_in(moderator.page(address)) | chosen).text
    assert ("<li>Inge</li>" in question, inge.values().get()) == (True, before)
    assert "(1): Inge" in moderator.post(address, fields_in(question), follow=True).text
    assert not inge.filter(password=before["password"]).exists()


def test_nobody_else_gets_in_and_a_player_is_told_why(guest):
    inge, rows = guest.with_account("Inge").player, "/admin/players/player/"
    for visitor in (guest, Visitor()):
        assert "Select player" not in visitor.get(rows, follow=True).text
        visitor.post(rows, {"action": "ban", "_selected_action": inge.pk})
    assert not Player.objects.get().is_banned
    answer = guest.get("/admin/", follow=True)
    assert (answer.status_code, "You are logged in as Inge" in answer.text) == (403, True)


@pytest.mark.postgres
@pytest.mark.parametrize("rows", ["players/player", "leaderboard/attempt"])
def test_a_search_ignores_the_case_of_every_letter(guest, moderator, clock, rows):
    guest.post("/accounts/name/", {"name": "Åge Ørn"})
    guest.win(DAY, clock)
    for typed, is_found in {"åge": True, "ørn ÅGE (g": True, "åse": False, ".*[\\": False}.items():
        assert ("Åge Ørn" in moderator.get(f"/admin/{rows}/", {"q": typed}).text) == is_found


def test_a_rows_page_has_its_actions_and_a_history_that_follows_the_player(guest, moderator, clock):
    def press(page, action, **fields):
        rows = page.rsplit("/", 3)[0]
        fields |= hidden_fields(moderator.page(page), f"{rows}/") | {"action": action}
        return moderator.post(f"{rows}/", fields)

    def offered(page):
        return re.findall(
            r'<button class="button" name="action" value="(\w+)"', moderator.page(page)
        )

    guest.post("/accounts/name/", {"name": "Grimrian"})
    guest.win(DAY, clock)
    result = f"/admin/leaderboard/attempt/{Attempt.objects.get().pk}/change/"
    player = f"/admin/players/player/{guest.player.pk}/change/"
    assert (offered(result), offered(player)) == (["hide"], ["hide_name", "ban"])
    assert (press(result, "hide").url, offered(result)) == (result, ["release"])
    assert 'name="on_its_page"' in press(player, "hide_name").text
    assert press(player, "hide_name", confirmed="yes").url == player
    assert moderator.get(player.replace("change", "history")).url == player
    assert moderator.get(f"/admin/leaderboard/attempt/?player={guest.player.pk}").status_code == 200

    guest.sign_up("Inge")
    for deed in (f"Vagten: Hid the result {DAY}", "Vagten: Hid the name Grimrian"):
        assert deed in moderator.page(result)
    assert [row["subject"] for row in guest.download()["moderation"]] == ["Grimrian (guest)", DAY]
    guest.post("/privacy/delete/", {"password": PASSWORD})
    assert not LogEntry.objects.exists()


def test_the_admin_is_all_danish_and_lists_no_addresses(guest, moderator, clock):
    guest.win(DAY, clock)
    act(moderator, "hide", attempt := Attempt.objects.get())
    del moderator.cookies["messages"]  # Its receipt is in English.
    moderator.post("/language/", {"language": "da"})
    pages = ["", "players/player/", f"players/player/{attempt.player_id}/change/"]
    pages += ["leaderboard/attempt/", f"leaderboard/attempt/{attempt.pk}/change/"]
    text = " ".join(moderator.reads(f"/admin/{page}") for page in pages).lower()
    english = "player players attempt leaderboard name username seen banned standing hidden moves"
    assert {*re.findall(r"\w+", text)} & {*english.split(), "hid", "daily", "ranked"} == set()
    assert "emailaddress" not in moderator.page("/admin/")
