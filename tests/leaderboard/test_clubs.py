import html
import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from game.dealing import solutions
from leaderboard.clubs.models import Club, Member
from players import notices
from tests.support.deals import QUICK, TIMES
from tests.support.markup import invitation_in, listed, socket_path, text_of
from tests.support.results import win_in
from tests.support.trophies import player_of
from tests.support.visitors import Visitor, copenhagen

DAY = "2026-06-10"


def joiner(invitation, nickname):
    return Visitor().join_club(invitation, nickname)


def test_a_nickname_is_shown_only_in_its_club_and_stays_text(guest, clock):
    address = guest.post("/clubs/", {"name": "<b>Fam & co</b>", "nickname": "Chefen"}).url
    invitation = Club.objects.get().invitation_path
    member = Visitor()
    assert member.post(invitation, {"nickname": "<i>Mormor</i> 👵"}).url == address
    member.win(DAY, clock)
    Visitor().win(DAY, clock)
    page = guest.page(address)
    assert [row.name for row in listed(page)] == ["<i>Mormor</i> 👵"]
    assert ("<i>Mormor" in page, "<b>Fam" in page, 'data-points="20"' in page) == (
        False,
        False,
        True,
    )
    assert "Mormor" not in guest.page("/leaderboard/")


def test_a_clubs_page_begins_with_its_invitation_until_someone_has_joined(guest):
    address, invitation = guest.make_club()
    page = guest.page(address)
    assert page.index("data-invite") < page.index("club-tables")
    page = joiner(invitation, "Bo").page(address)
    assert page.index("data-invite") > page.index("club-tables")
    assert "Owner: Chefen" in text_of(page)


def test_a_new_club_has_no_day_or_week_from_before_it_was_made(guest, clock):
    address, _ = guest.make_club()
    for span, first in (("day", DAY), ("week", "2026-06-08")):
        page = guest.page(f"{address}{span}/")
        assert (f"first={first}" in page, 'id="earlier"' in page) == (True, False)
    clock.move_to(copenhagen("2026-06-15 12:00"))
    assert "first=2026-06-08" in guest.page(f"{address}week/")


def test_a_bad_nickname_is_explained_and_stays_in_the_form(guest):
    (_, invitation), newcomer = guest.make_club(), Visitor()
    for nickname, message in [
        ("CHEFEN", "has that nickname"),
        ("Chefen\ufe0f", "has that nickname"),
        ("\u200d", "required"),
        ("  ", "required"),
        ("x" * 25, "at most 24"),
        ("Bo\u200b", "can’t be seen"),
        ("\u3164", "can’t be seen"),
        ("\u202eoB", "can’t be seen"),
    ]:
        page = newcomer.post(invitation, {"nickname": nickname}).text
        assert message in text_of(page), nickname
        assert f'value="{html.escape(nickname)}"' in page
    assert Member.objects.count() == 1


def test_a_full_club_and_a_dead_invitation_say_so_and_keep_the_nickname(guest, settings):
    address, invitation = guest.make_club()
    settings.LIMITS = {"CLUB_MEMBERS": 1}
    page = Visitor().post(invitation, {"nickname": "Bo"}).text
    assert ("The club is full" in page, 'value="Bo"' in page) == (True, True)
    guest.post(f"{address}renew/")
    page = Visitor().post(invitation, {"nickname": "Bo"}).text
    assert ("no longer works" in page, 'value="Bo"' in page) == (True, True)


def test_a_club_that_cannot_be_joined_is_not_made(guest, settings):
    settings.LIMITS = {"CLUBS_PER_PLAYER": 1}
    guest.make_club()
    assert "as many clubs" in guest.post("/clubs/", {"name": "To", "nickname": "Bo"}).text
    assert Club.objects.count() == 1


def test_monday_tells_who_won_sunday_and_the_week_once_that_is_settled(guest, clock):
    address, _ = guest.make_club()
    clock.move_to(copenhagen("2026-06-14 12:00"))
    guest.win("2026-06-14", clock)
    clock.move_to(copenhagen("2026-06-15 00:10"))
    assert "Chefen won" not in guest.reads(address)
    clock.move_to(copenhagen("2026-06-15 01:00"))
    text = guest.reads(address)
    assert ("Chefen won yesterday" in text, "Chefen won last week" in text) == (True, True)
    assert listed(guest.page(address)) == []


def test_the_owner_renames_removes_and_deletes(guest):
    address, invitation = guest.make_club()
    member = joiner(invitation, "Bo")
    guest.post(f"{address}manage/", {"name": "Kantinen"})
    member.post(f"{address}manage/", {"nickname": "Bobo"})
    assert ("Kantinen" in member.page(address), "Bobo" in guest.page(address)) == (True, True)
    guest.post(f"{address}remove/{Member.objects.last().pk}/")
    assert member.get(address).status_code == 404
    guest.post(f"{address}delete/")
    assert not Club.objects.exists()


@pytest.mark.postgres
def test_the_club_passes_on_when_its_owner_leaves_and_goes_with_its_last_member(guest):
    address, invitation = guest.make_club()
    heir = joiner(invitation, "Bo")
    guest.post(f"{address}leave/")
    assert heir.post(f"{address}renew/").status_code == 302
    heir.post("/privacy/delete/")
    assert not Club.objects.exists()


def test_what_cannot_be_undone_asks_first_and_says_that_it_is_done(guest):
    address, invitation = guest.make_club()
    bo, _ = joiner(invitation, "Bo"), joiner(invitation, "Ib")
    remove, settings = f"remove/{Member.objects.last().pk}/", guest.page(f"{address}manage/")

    def stored():
        return Member.objects.count(), Club.objects.get().invitation_path

    for owner, action, question, receipt in [
        (guest, remove, "Remove Ib from “Kontoret”?", "Ib has been removed."),
        (guest, "renew/", "Renew the link to “Kontoret”?", "The old one no longer works."),
        (
            guest,
            "leave/",
            "Leave “Kontoret”? Bo will be its new owner.",
            "left the club “Kontoret”",
        ),
        (bo, "delete/", "Delete “Kontoret”?", "“Kontoret” has been deleted."),
    ]:
        path, before = address + action, stored()
        assert f'formaction="{path}"' in settings
        assert question in owner.reads(path)
        assert stored() == before
        assert receipt in text_of(owner.post(path, follow=True).text)


@pytest.mark.parametrize(
    ("path", "notice"),
    [
        ("{club}remove/{member}/", "You have been removed from the club “<i>100%”."),
        ("{club}delete/", "The club “<i>100%” has been deleted by its owner."),
        ("{club}leave/", "The club “<i>100%” is yours now"),
        ("/privacy/delete/", "The club “<i>100%” is yours now"),
    ],
)
def test_a_member_is_told_what_the_owner_did(guest, path, notice):
    address, invitation = guest.make_club("<i>100%")
    member, bystander = joiner(invitation, "Bo"), joiner(invitation, "Ib")
    guest.post(path.format(club=address, member=Member.objects.get(nickname="Bo").pk))
    (told,) = notices.take(member.player)
    assert notice in told
    assert notices.take(bystander.player) == [told] * ("deleted" in notice)


def test_a_notice_follows_a_sign_up_is_exported_and_is_shown_once(guest):
    address, invitation = guest.make_club("<i>100%")
    member = joiner(invitation, "Bo")
    guest.post(f"{address}delete/")
    member.sign_up("Bodil")
    assert len(member.download()["player"]["notices"]) == 1
    notice = "The club “<i>100%” has been deleted"
    assert [notice in member.reads("/settings/") for _ in range(2)] == [True, False]


def test_someone_who_has_left_is_told_why_the_club_is_gone(guest):
    address, _ = guest.make_club()
    guest.post(f"{address}leave/")
    for response in (guest.get(address), guest.post(f"{address}leave/")):
        assert (response.status_code, "You may have left it" in response.text) == (404, True)


@pytest.mark.parametrize("action", ["delete", "leave"])
@pytest.mark.postgres
def test_joining_a_club_as_it_goes_is_no_error_for_either(guest, action):
    together = Barrier(2)

    def post(visitor, path):
        try:
            together.wait()
            return visitor.post(path, {"nickname": "Bo"}, follow=True)
        finally:
            connection.close()

    for _ in range(6 if connection.vendor == "postgresql" else 2):  # SQLite has one writer.
        (address, invitation), latecomer = guest.make_club(), Visitor()
        player_of(latecomer)
        with ThreadPoolExecutor(2) as threads:
            owners, joiners = threads.map(
                post, (guest, latecomer), (f"{address}{action}/", invitation)
            )
        assert owners.status_code == 200
        plain_words = "just been deleted|no longer works|You have joined|not in this club"
        assert re.search(plain_words, joiners.text)
    assert not Club.objects.filter(members=None).exists()


@pytest.mark.postgres
def test_logging_in_takes_clubs_along_and_keeps_the_ownership(guest):
    address, invitation = guest.make_club()
    other, _ = guest.make_club("Familien")
    Visitor().with_account("Inge").join_club(invitation, "Bo")
    guest.log_in("Inge")
    assert [member.nickname for member in Member.objects.all()] == ["Chefen", "Chefen"]
    assert [guest.post(f"{each}renew/").status_code for each in (address, other)] == [302, 302]


def test_the_tables_follow_joining_playing_winning_and_removal(new_bot):
    owner, member, stranger = new_bot(), new_bot(), new_bot()
    page = owner.post("/clubs/", name="Kontoret", nickname="Chefen")
    watcher = owner.watch(page.url.path)
    member.post(invitation_in(page.text), nickname="Bo")
    watcher.until(lambda: "Bo" in watcher.text("club-tables"))
    stranger.post("/play/new/")
    for outsider in (stranger, new_bot()):
        socket = outsider.connect(socket_path(page.text))
        assert (socket.close_code(), socket.frames) == (4404, [])
    win_in(
        member,
        60,
        before_winning=lambda: watcher.until(lambda: "Bo Playing" in watcher.text("club-tables")),
    )
    watcher.until(lambda: [row.name for row in listed(watcher.regions["club-tables"])] == ["Bo"])
    removed = member.watch(page.url.path)
    removed.receive()
    own_clubs = member.watch("/clubs/")
    own_clubs.until(lambda: own_clubs.text("own-clubs") == "Kontoret")
    owner.post(f"{page.url.path}remove/{Member.objects.last().pk}/")
    assert removed.close_code() == 4404
    own_clubs.until(lambda: not own_clubs.text("own-clubs"))


def test_a_filtered_table_stays_filtered_beside_an_unfiltered_one(new_bot):
    solutions.store_times(
        QUICK, TIMES._replace(silver_ms=40_000, anubis_ms=35_000, gold_ms=20_000, thot_ms=15_000)
    )
    owner, member = new_bot(), new_bot()
    page = owner.post("/clubs/", name="Kontoret", nickname="Chefen")
    member.post(invitation_in(page.text), nickname="Bo")
    watchers = [owner.watch(page.url.path + query) for query in ("", "?confirmed=1")]
    win_in(owner, 10)
    win_in(member, 60)
    for watcher in watchers:
        watcher.until(lambda w=watcher: "data-confirmed" in w.regions.get("club-tables", ""))
    names = [[row.name for row in listed(each.regions["club-tables"])] for each in watchers]
    assert names == [["Chefen", "Bo"], ["Bo"]]
