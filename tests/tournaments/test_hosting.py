import re
from datetime import UTC, datetime, timedelta

import icalendar
import pytest
from django.contrib.messages import get_messages
from django.core.management import call_command
from django.utils import timezone

from game.rendering.time_zone import zone_name
from players.models import Player
from profiles import lifecycle
from races.forms import TournamentForm
from races.models import Race, Room, Seat
from races.play import rounds
from races.tournaments.models import Tournament
from tests.support.markup import text_of
from tests.support.races import (
    in_room,
    make_room,
    press,
    record_of,
)
from tests.support.tournaments import SETTINGS
from tests.support.visitors import Visitor, copenhagen

NOT_HOST = "Only the host can do that."
PLACES = re.compile(r'<tr data-rank="(\d)"([^>]*)')


def turned_away(visitor, address):
    answer = visitor.get(address)
    assert answer.status_code >= 400
    return text_of(answer.text)


def test_only_the_host_has_the_controls(office):
    ann, stranger = office.ann, Visitor()
    bo = office.tournament.room.seats.get(nickname="Bo").player_id
    words = ["start", "end", "finish", "longer", "lock", "unlock", "add-1", "drop-1", "hard"]
    words += [f"{verb}-{bo}" for verb in ("hide", "remove", "readmit", "appoint")]
    assert {office.press(ann, word) for word in words} == {NOT_HOST}
    assert {office.press(stranger, word) for word in ("start", "lock", "add-1")} == {NOT_HOST}
    for visitor in (ann, stranger):
        assert NOT_HOST in turned_away(visitor, f"{office.address}host/")
        visitor.post(f"{office.address}host/", SETTINGS | {"name": "Mine"})
        assert 'data-action="start"' not in visitor.page(office.screen)
    assert office.tournament.name == ""
    screen = office.host.page(office.screen)
    assert (screen.count("data-member"), 'data-action="start"' in screen) == (3, True)


def test_a_phone_can_be_made_a_host_and_has_a_way_to_the_controls_while_playing(office):
    office.deal_with("appoint", "Bo")
    assert 'data-action="start"' in office.bo.page(office.address)
    assert office.press(office.bo, "start") == ""
    office.clock.shift(rounds.LEAD)
    links = ["host-link" in each.page(office.address) for each in (office.ann, office.bo)]
    assert links == [False, True]
    assert 'data-action="end-round"' in office.bo.page(f"{office.address}host/")


def test_an_old_start_that_saves_a_nickname_does_not_say_that_nothing_changed(office):
    office.deal_with("appoint", "Bo")
    office.round(*office.all)
    assert office.press(office.bo, "start", round=1, nickname="Bob") == "Round 1 was already over."
    assert office.tournament.room.seats.filter(nickname="Bob").exists()


def test_an_old_tab_saves_only_what_was_changed_in_it_whichever_button_is_pressed(office):
    page = office.host.page(f"{office.address}host/")
    shown = dict(re.findall(r'name="(initial-\w+)" value="([^"]*)"', page))
    office.arrange(round_count=5, minutes=3)
    office.round(*office.all)
    office.round(*office.all)
    office.arrange(**shown, name="Frokost", do="lock")
    saved = office.tournament
    assert (saved.name, saved.round_count, saved.minutes) == ("Frokost", 5, 3)
    assert (saved.is_locked, saved.finished_at) == (True, None)


def test_it_takes_two_to_start(office):
    for visitor in (office.bo, office.cy):
        visitor.post(f"{office.address}leave/")
    assert "aren’t enough players" in office.press(office.host, "start")
    office.press(office.host, "add-2")
    assert office.press(office.host, "start") == ""


def test_whoever_has_played_keeps_their_name_and_a_locked_door_stops_only_newcomers(office):
    office.round(*office.all)
    office.ann.post(f"{office.address}leave/")
    assert "has that name" in office.press(Visitor(), "join", nickname="ann")
    office.press(office.host, "lock")
    assert "That tournament is locked" in turned_away(Visitor(), office.address)
    assert "That tournament is locked" in office.press(Visitor(), "join")
    assert office.press(office.ann, "join") == office.press(office.host, "join") == ""
    office.press(office.host, "unlock")
    assert office.press(Visitor(), "join") == ""


def test_the_hundred_and_first_is_told_unless_someone_who_never_played_has_gone(office):
    office.round(*office.all)
    Tournament.objects.update(next_round_at=None)
    room = office.tournament.room
    crowd = Player.objects.bulk_create(Player(guest_key=str(n), name="Gæst") for n in range(97))
    Seat.objects.bulk_create(
        Seat(room=room, player=each, here_until=timezone.now()) for each in crowd
    )
    room.seats.filter(player__guest_key="5").update(nickname="Gone")
    office.wait(76, away=["Ann"])
    assert "That tournament is full" in turned_away(Visitor(), office.address)
    assert "That tournament is full" in office.press(office.host, "add-1")
    office.wait(76, away=["Ann", "Gone"])
    assert office.press(Visitor(), "join") == ""
    assert not room.seats.filter(nickname="Gone").exists()


def test_a_finished_tournament_and_a_mistyped_code_say_which(office):
    office.arrange(round_count=1)
    office.round(*office.all)
    assert "That tournament is over. See the result" in turned_away(Visitor(), office.address)
    for path in ("/race/BBBBBB/screen/", "/race/BBBBBB/host/", "/race/BBBBBB/calendar/"):
        assert "There is no room with that code" in turned_away(office.ann, path)
    pasted = office.ann.get("/race/", {"code": f"http://testserver{office.screen}"})
    assert pasted.url == office.address


def test_a_hidden_name_goes_from_every_page_and_stays_hidden(office):
    office.round(*office.all)
    office.deal_with("hide", "Ann")
    assert "hidden your name" in office.press(office.ann, "join", nickname="Ann")
    office.ann.post(f"{office.address}leave/")
    office.press(office.ann, "join")
    office.round(*office.all)
    result = office.tournament.get_absolute_url()
    races = [race.get_absolute_url() for race in Race.objects.all()]
    for path in (office.screen, office.address, result, f"{result}csv/", *races):
        assert "Ann" not in office.bo.reads(path)
    assert office.table[0][2] == 24


def test_someone_removed_is_told_stays_out_and_can_be_let_back_in(office):
    office.round(*office.all)
    office.start()
    game = office.game(office.ann)
    ann = office.deal_with("remove", "Ann")
    game.refresh_from_db()
    assert game.outcome
    office.ann.head("/race/")  # Which shows nothing, and so uses up no notice.
    assert "The host has removed you" in office.ann.reads("/race/")
    assert [name for _, name, _ in office.table] == ["Bo", "Cy"]
    office.ann.sign_up("Annette")
    assert "The host has removed you" in office.press(office.ann, "join")
    ann = Player.objects.get(username="annette").pk
    office.press(office.host, f"readmit-{ann}")
    assert office.press(office.ann, "join", nickname="Anne") != ""  # The receipt.
    assert office.table[0] == (1, "Anne", 12)


def places_in(office, number):
    page = office.host.page(Race.objects.get(round_number=number).get_absolute_url())
    return [(int(place), "deleted" in marks) for place, marks in PLACES.findall(page)]


@pytest.mark.postgres
def test_someone_removed_after_clearing_the_round_has_no_place_in_it(office):
    office.start()
    office.win(office.ann, office.bo)
    ann = office.deal_with("remove", "Ann")
    screen = office.host.page(office.screen)
    assert re.findall(r'data-leader="(\d)".*?"name">(\w+)', screen) == [("1", "Bo"), ("2", "Cy")]
    assert screen.count("data-rival") == 2
    office.win(office.cy)
    assert office.table == [(1, "Bo", 11), (2, "Cy", 10)]
    assert "Bo won" in office.bo.reads(office.tournament.get_absolute_url())
    assert "No place: the host removed you" in record_of(office.ann)
    office.press(office.host, f"readmit-{ann}")
    office.press(office.ann, "join")
    assert office.ann.page(f"{office.address}board/") == ""
    lifecycle.delete(office.ann.player)
    assert places_in(office, 1) == [(1, False), (2, False)]


def test_a_counted_round_closes_up_after_a_removal_and_opens_again(office):
    office.round(*office.all)
    lifecycle.delete(office.bo.player)
    ann = office.deal_with("remove", "Ann")
    assert places_in(office, 1) == [(1, True), (2, False)]
    office.press(office.host, f"readmit-{ann}")
    assert places_in(office, 1) == [(1, False), (2, True), (3, False)]


@pytest.mark.postgres
@pytest.mark.parametrize("removed", ["Ann", "Bo"], ids=["guest", "account"])
def test_a_removal_that_a_log_in_brings_along_closes_up_the_rounds_too(office, removed):
    office.bo.sign_up("Bodil")
    office.round(*office.all)
    office.start()
    office.deal_with("remove", removed)
    office.win(office.cy)
    office.ann.log_in("Bodil")
    assert places_in(office, 1) == places_in(office, 2) == [(1, False)]
    assert not Race.objects.filter(is_over=False).exists()


def test_a_receipt_says_what_was_done_and_to_whom(office):
    page, bo = f"{office.address}host/", office.bo.player.pk
    shown = SETTINGS | {f"initial-{name}": value for name, value in SETTINGS.items()}

    def receipt(word="", **typed):
        office.host.cookies.pop("messages", None)
        answer = office.host.post(page, shown | typed | {"do": word})
        return " ".join(map(str, get_messages(answer.wsgi_request))) or text_of(answer.text)

    assert "Remove Bo? They leave the table" in office.host.reads(page)
    assert receipt() == "No setting was changed."
    assert receipt(name="Cup", minutes=3) == "Saved for “Cup”: Name and Minutes for each round."
    assert receipt(name="Cup") == "No setting was changed."
    assert "Round 1 hadn’t begun. Nothing was changed." in receipt("finish")
    assert "Bo wasn’t removed. Nothing was changed." in receipt(f"readmit-{bo}")
    assert receipt(f"remove-{bo}").startswith("Bo has been removed")
    assert "had been removed. Nothing was changed." in receipt(f"appoint-{bo}")
    assert receipt("add-4") == "Bastet (computer) plays from round 1."
    assert receipt("start") == "Round 1 has begun."
    assert "too late to change: Start time" in receipt(starts_at="2030-01-01T12:00")
    assert receipt("finish") == "“Cup” ends with round 1."
    assert "The last round has begun. Nothing was changed." in receipt("add-1")


def test_leaving_a_locked_tournament_asks_first_and_names_it(office):
    leave = f"{office.address}leave/"
    office.arrange(name="Cup")
    asked_while_open = dict(re.findall(r'name="(about)" value="([^"]*)"', office.ann.page(leave)))
    office.press(office.host, "lock")
    assert "locked since you were asked" in office.ann.post(leave, asked_while_open).text
    asked = text_of(office.ann.post(leave, {"unless_racing": ""}, follow=True).text)
    assert "Leave “Cup”? The door is locked, so you can’t come back" in asked
    assert "You have left “Cup”." in office.ann.post(leave, follow=True).text
    office.start()
    office.bo.post(leave)
    assert office.press(office.bo, "join") == ""


def test_a_start_time_that_cannot_be_is_explained_and_nothing_typed_is_lost(office):
    refusals = {
        "2030-03-01T11:59": "That time has passed",
        "2030-03-31T02:30": "That time doesn’t exist",
        "2030-10-27T02:30": "That time comes twice",
        "2030-06-30T12:00": "at most 90 days ahead",
        "9999-12-31T23:59": "at most 90 days ahead",
        "0001-01-01T00:00": "That time has passed",
        "i morgen": "Give a date and a time",
    }
    office.clock.move_to(copenhagen("2030-03-01 12:00"))
    Room.objects.update(active_at=timezone.now())
    for typed, said in refusals.items():
        form = TournamentForm(SETTINGS | {"starts_at": typed}, office.tournament, "easy")
        assert said in " ".join(form.errors["starts_at"])
    page = office.arrange(starts_at="2030-03-31T02:30", name="Påske").text
    assert "That time doesn’t exist" in text_of(page)
    assert 'value="Påske"' in page


def test_it_waits_days_for_its_time_is_in_the_calendar_and_starts_by_itself(office, settings):
    start = datetime.now(UTC).replace(hour=10, minute=30, second=0, microsecond=0)
    start += timedelta(days=5)
    plan = {"name": "Æbler; pærer,\\ og øl", "starts_at": start.isoformat()}
    office.arrange(name="Uden tid")
    calendar = f"{office.address}calendar/"
    assert "no start time" in turned_away(office.ann, calendar)
    office.arrange(**plan)
    assert "Start early" in text_of(office.on_screen)
    assert " days" in office.tells(office.ann)
    file = office.ann.get(calendar)
    [event] = icalendar.Calendar.from_ical(file.content).events
    assert (event.start, event["summary"]) == (start, "Pyramidekabale: Æbler; pærer,\\ og øl")
    assert event["url"].endswith(office.address)

    def fetched_after(**changes):
        office.arrange(**plan | changes)
        [again] = icalendar.Calendar.from_ical(office.ann.get(calendar).content).events
        status = "CANCELLED" if changes.get("starts_at") == "" else "CONFIRMED"
        assert calendar in in_room(office.ann, office.address)
        assert (again.uid, again["status"], bool(again.start)) == (event.uid, status, True)
        return again.sequence - event.sequence

    settings.SITE_URL = "https://kabale.example"
    later = (start + timedelta(hours=1)).isoformat()
    edits = [{"level": "hard"}, {"starts_at": later}, {}, {"minutes": 9}, {"name": "Øl"}]
    edits += [{"starts_at": "", "initial-starts_at": plan["starts_at"]}, {}]
    assert [fetched_after(**each) for each in edits] == [0, 1, 2, 3, 4, 5, 6]

    office.wait((start - datetime.now(UTC)).total_seconds() - 1)
    assert office.press(office.ann, "start") == NOT_HOST
    assert not Race.objects.exists()
    office.wait(1)
    assert Race.objects.get().racers.count() == 3


def test_a_start_time_is_typed_and_shown_with_its_zone(office, settings):
    office.arrange(starts_at=f"{datetime.now(UTC) + timedelta(days=5):%Y-%m-%d}T12:30")
    assert "12:30 (Danish time)" in office.ann.reads(office.address)
    settings.TIME_ZONE = "America/Nuuk"
    assert "Start time (Nuuk time)" in office.host.reads(f"{office.address}host/")
    office.arrange(starts_at=f"{datetime.now(UTC) + timedelta(days=5):%Y-%m-%d}T12:30")
    for path in (office.address, office.screen, office.tournament.get_absolute_url()):
        assert "12:30 (Nuuk time)" in office.ann.reads(path)
    for zone, name in (("UTC", "UTC"), ("Etc/GMT+3", "UTC-03:00"), ("Japan", "Tokyo time")):
        settings.TIME_ZONE = zone
        assert zone_name() in (name, name.replace(" time", "-tid"))


def test_any_room_has_a_screen_where_its_host_starts_without_racing(
    transactional_db, clock, levels_dealt
):
    host, ann, bo = Visitor(), Visitor(), Visitor()
    address = make_room(host)
    clock.shift(timedelta(seconds=30))
    for visitor in (ann, bo):
        press(visitor, address, "join")
    screen = host.page(f"{address}screen/")
    assert ('data-action="start"' in screen, screen.count("data-member")) == (True, 2)
    assert 'data-action="start"' not in bo.page(f"{address}screen/")
    assert press(Visitor(), address, "start", screen="").strip() == NOT_HOST
    assert press(host, address, "start", screen="") == ""
    assert (Race.objects.get().racers.count(), Room.objects.get().seats.count()) == (2, 3)


def test_while_waiting_a_newcomer_is_asked_their_name_and_shown_the_rules(office):
    newcomer, named = office.enter(""), office.ann.reads(office.address)
    assert "What is your name?" in newcomer.reads(office.address)
    assert ("What is your name?" in named, "pairs that make 13" in named) == (False, True)
    assert "pairs that make 13" in text_of(office.on_screen)


def test_planned_tournaments_are_listed_soonest_first_with_name_and_date(
    guest, clock, levels_dealt
):
    for day in (20, 12, 25, 15):
        host = guest.post("/race/tournament/").url.replace("screen", "host")
        guest.post(host, SETTINGS | {"name": f"Cup {day}", "starts_at": f"2026-06-{day} 12:30"})
    guest.page("/me/")  # The receipts.
    listed = re.findall(r"Cup (\d+) \D*(\d+)", guest.reads("/race/"))
    assert listed == [(day, day) for day in ("12", "15", "20", "25")]


def test_cancelling_asks_first_tells_those_who_joined_and_reaches_their_calendars(office):
    def event():
        file = office.ann.get(f"{office.address}calendar/").content
        return icalendar.Calendar.from_ical(file).events[0]

    office.arrange(name="Påske", starts_at=(datetime.now(UTC) + timedelta(days=5)).isoformat())
    cancel, planned = f"{office.address}cancel/", event()
    assert cancel in office.host.page(f"{office.address}host/")
    assert "Cancel “Påske”?" in office.host.reads(cancel)
    assert NOT_HOST in office.ann.post(cancel).text
    assert not office.tournament.is_cancelled
    assert "“Påske” is cancelled." in office.host.post(cancel, follow=True).text

    cancelled = event()
    assert (cancelled.uid, cancelled["status"]) == (planned.uid, "CANCELLED")
    assert cancelled.sequence > planned.sequence
    front = office.ann.reads("/race/")
    assert "The host has cancelled the tournament “Påske”." in front
    assert ("Påske Cancelled" in front, "latest tournament" in front) == (True, False)
    assert "Påske" not in office.host.reads("/race/")
    for visitor, page in ((office.ann, office.address), (Visitor(), office.screen)):
        assert f"{office.address}calendar/" in visitor.get(page, follow=True).text
    assert office.press(office.host, "start") == "The host has cancelled that tournament."
    office.wait(5 * 24 * 3600)
    assert not Race.objects.exists()
    office.clock.shift(timedelta(days=31))
    call_command("prune")
    assert not Tournament.objects.exists()


def test_a_tournament_that_has_begun_cannot_be_cancelled(office):
    office.start()
    assert "has begun" in office.host.post(f"{office.address}cancel/").text
    assert office.tournament.finished_at is None
