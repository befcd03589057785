"""A club's earlier days, weeks and months. The clock begins on Wednesday 10 June 2026."""

import re
from datetime import date, timedelta

import pytest
from django.core.management import call_command

from leaderboard.clubs.history import StorePlacings
from leaderboard.clubs.models import Club, Placing
from leaderboard.clubs.tables import Tables
from leaderboard.dailies import days
from leaderboard.dailies.days import Period, Span
from leaderboard.models import Attempt
from players.models import Player
from profiles import lifecycle
from tests.leaderboard.test_clubs import joiner
from tests.leaderboard.test_moderation import act, moderator  # noqa: F401
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK_LINE
from tests.support.forms import everything_stored
from tests.support.jobs import do_jobs
from tests.support.markup import cards_in, invitation_in, listed, text_of
from tests.support.results import win_in
from tests.support.visitors import Visitor, copenhagen, deal_daily, play

WEDNESDAY, SUNDAY, JULY = "2026-06-10", "2026-06-14", "2026-07-01 09:00"
STORED, UNSTORED = "stored by the job", "before the job has run"
PAGES = (f"day/{WEDNESDAY}/", f"week/{WEDNESDAY}/", f"month/{WEDNESDAY}/", "hall-of-fame/")


class Office:
    """Its owner, Chefen, reads the tables."""

    def __init__(self, owner, clock):
        self.owner, self.clock = owner, clock
        self.address, self.invitation = owner.make_club()

    def join(self, nickname):
        return joiner(self.invitation, nickname)

    def at(self, moment):
        self.clock.move_to(copenhagen(moment))

    def rows(self, page):
        bodies = re.findall("<tbody>(.*?)</tbody>", self.owner.page(self.address + page), re.DOTALL)
        return [text_of(row) for row in re.findall("<tr.*?</tr>", "".join(bodies[:1]), re.DOTALL)]

    def names(self, page):
        rows = "".join(re.findall("<tbody>.*?</tbody>", self.owner.page(self.address + page), re.S))
        names = re.findall('class="name">(.*?)</th>', rows, re.DOTALL)
        return [text_of(name).removesuffix(" (you)") for name in names]

    def on_the_pages(self):
        return [self.names(page) for page in PAGES]

    def everywhere(self):
        """The names that `PAGES` are given."""
        tables, wednesday = Tables(Club.objects.get()), date.fromisoformat(WEDNESDAY)
        day, week, month = (tables.period_page(Period.around(span, wednesday)) for span in Span)
        shown = [day["finished"] + day["others"], week["ranked"], month["ranked"]]
        shown.append(tables.hall_of_fame(1)["weeks"])
        return [[row.name or "A deleted player" for row in rows] for rows in shown]


@pytest.fixture
def office(guest, clock):
    return Office(guest, clock)


def beat_the_owner(office, bodil, clock):
    bodil.join_club(office.invitation, "Bodil").win(WEDNESDAY, clock, seconds=40)
    office.owner.win(WEDNESDAY, clock, seconds=70)
    return bodil


@pytest.fixture
def winner(office, clock):
    """Bodil, who beats Chefen on Wednesday."""
    return beat_the_owner(office, Visitor(), clock)


@pytest.fixture(params=[STORED, UNSTORED])
def july(request, office):
    def turn():
        office.at(JULY)
        if request.param == STORED:
            store_placings()

    return turn


def store_placings():
    do_jobs(StorePlacings.name)


def led_by(name):
    return [[name, "Chefen"]] * 3 + [[name]]


@pytest.mark.postgres
def test_an_earlier_week_keeps_its_winner_after_they_leave_and_loses_a_deleted_players_name(
    office, winner, july
):
    july()
    assert office.everywhere() == led_by("Bodil")
    winner.post(f"{office.address}manage/", {"nickname": "Bodil B"})
    winner.post(f"{office.address}leave/")
    assert office.everywhere() == led_by("Bodil B")
    exported = lifecycle.export(winner.player)["club_placings"]
    assert [(each["nickname"], each["points"]) for each in exported] == [("Bodil B", 20)] * 3
    winner.post("/privacy/delete/")
    assert office.on_the_pages() == led_by("A deleted player")
    assert office.rows(PAGES[0])[0] == "1 A deleted player – –"
    assert "Bodil" not in str(everything_stored())


def test_a_member_who_deletes_their_data_before_the_job_leaves_their_place_behind(office, winner):
    office.at(JULY)
    winner.post("/privacy/delete/")
    store_placings()
    assert office.everywhere() == led_by("A deleted player")


def test_a_removed_member_keeps_their_place_and_the_owner_can_hide_their_name(office, winner):
    office.at(JULY)
    office.owner.post(f"{office.address}remove/{Club.objects.get().members.last().pk}/")
    assert office.everywhere() == led_by("Bodil")
    hide = re.search(
        r'formaction="([^"]*/hide/\d+/)"', office.owner.page(f"{office.address}manage/")
    )
    assert "Hide the name Bodil?" in office.owner.reads(hide[1])
    office.owner.post(hide[1])
    assert office.everywhere() == led_by("A player")


def test_someone_who_joins_later_counts_only_in_what_is_still_open(office, winner, clock):
    (newcomer := Visitor()).win(WEDNESDAY, clock, seconds=20)
    office.at("2026-06-15 00:30")
    newcomer.post(office.invitation, {"nickname": "Ny"})
    office.at(JULY)
    for _ in range(2):
        day, week, month, fame = office.everywhere()
        assert (day, week, fame) == (["Bodil", "Chefen"], ["Bodil", "Chefen"], ["Bodil"])
        assert month == ["Ny", "Bodil", "Chefen"]
        store_placings()


def test_leaving_and_coming_back_doubles_nothing(office, winner):
    office.at(JULY)
    winner.post(f"{office.address}leave/")
    winner.post(office.invitation, {"nickname": "Tilbage"})
    office.at("2026-07-03 09:00")
    store_placings()
    assert office.everywhere() == led_by("Tilbage")


def test_leaving_in_midweek_gives_up_the_week_and_just_after_it_does_not(office, winner, clock):
    (hasty := office.join("Hastig")).win(WEDNESDAY, clock, seconds=20)
    office.at("2026-06-14 23:59")
    hasty.post(f"{office.address}leave/")
    office.at("2026-06-15 00:01")
    winner.post(f"{office.address}leave/")
    assert office.everywhere()[:2] == [["Hastig", "Bodil", "Chefen"], ["Bodil", "Chefen"]]


def test_a_daily_begun_before_midnight_can_still_take_the_week(office, winner):
    office.at(f"{SUNDAY} 23:59")
    game = office.owner.start(SUNDAY)
    office.at("2026-06-15 00:10")
    store_placings()
    assert (office.names("week/")[0], office.names("hall-of-fame/")) == ("Bodil", [])
    assert "can still change" in office.owner.reads(f"{office.address}week/")
    play(game, *QUICK_LINE)
    office.at("2026-06-15 01:02")
    store_placings()
    assert office.rows("hall-of-fame/") == ["24, 2026 Chefen 35"]
    assert "can still change" not in office.owner.reads(f"{office.address}week/")


@pytest.mark.postgres
def test_a_result_that_is_released_or_hidden_afterwards_changes_its_week(
    office,
    winner,
    july,
    moderator,  # noqa: F811
    clock,
):
    office.join("Lynet").win(WEDNESDAY, clock, seconds=2)
    attempt = Attempt.objects.get(standing="too_fast")
    july()
    moderator.force_login(Player.objects.get(name="Vagten"))  # The session has expired.
    held_back = [["Bodil", "Chefen", "Lynet"], *led_by("Bodil")[1:]]
    assert (office.everywhere(), office.rows(PAGES[0])[2]) == (held_back, "– Lynet Won, unranked")
    act(moderator, "release", attempt)
    assert office.everywhere() == [["Lynet", "Bodil", "Chefen"]] * 3 + [["Lynet"]]
    act(moderator, "hide", attempt)
    assert office.everywhere() == held_back


@pytest.mark.parametrize(
    ("july", "has_left"),
    [
        (UNSTORED, False),
        (STORED, False),
        (UNSTORED, True),
    ],
    indirect=["july"],
)
def test_a_ban_and_a_hidden_name_take_the_name_off(
    office,
    july,
    moderator,  # noqa: F811
    clock,
    has_left,
):
    winner = beat_the_owner(office, Visitor().with_account("Bodil"), clock)
    player = winner.player
    july()
    moderator.force_login(Player.objects.get(name="Vagten"))  # The session has expired.
    if has_left:
        winner.post(f"{office.address}leave/")
    act(moderator, "ban", player)
    assert office.everywhere() == led_by("A player")
    act(moderator, "lift_ban", player)
    assert office.everywhere() == led_by("Bodil")
    act(moderator, "hide_name", player)
    player.refresh_from_db()
    assert office.everywhere() == led_by("A player" if has_left else player.name)
    refusal = winner.post(
        office.invitation if has_left else f"{office.address}manage/", {"nickname": "bodil"}
    )
    assert "has hidden that name" in refusal.text


@pytest.mark.postgres
def test_logging_in_takes_the_places_along_and_rewrites_nothing(office, winner, july, clock):
    laptop = Visitor().with_account("Inge")
    laptop.win(WEDNESDAY, clock, seconds=20)
    phone = office.join("Inge")
    elsewhere = Visitor().with_account("Bodil")
    elsewhere.join_club(office.invitation, "Bodil 2")
    july()
    phone.log_in("Inge")
    winner.log_in("Bodil")
    store_placings()
    assert office.everywhere() == led_by("Bodil")
    elsewhere.post("/privacy/delete/", {"password": PASSWORD})
    assert office.everywhere() == led_by("A deleted player")


def test_everybody_who_played_is_on_the_table_as_they_stood_when_the_day_closed(office, winner):
    quitter, dawdler, _idler = (office.join(name) for name in ("Opgiver", "Smøl", "Fri"))
    play(quitter.start(WEDNESDAY), *QUICK_LINE[:-1], "give-up")
    sitting = play(dawdler.start(WEDNESDAY), *QUICK_LINE[:2], "hint", "undo")
    left = sitting.state.position.left.bit_count()
    unwon = ["– Opgiver 1 card left", f"– Smøl {left} cards left"]
    page = office.owner.page(office.address)
    assert (1 < left < 28, office.rows("")[2:]) == (True, [*unwon, "– Fri"])
    assert ([row.name for row in listed(page)], cards_in(page)) == (["Bodil", "Chefen"], [])
    assert page.count("data-rank") == 2
    office.at("2026-06-11 01:30")
    play(sitting, *QUICK_LINE[1:])
    for _ in range(2):
        assert office.rows("day/")[2:] == unwon
        store_placings()


def test_the_arrows_lead_back_to_the_first_week_and_on_to_this_one(office, winner):
    office.at("2026-06-30 09:00")
    store_placings()

    def follow(path, arrow):
        page = office.owner.page(path)
        link = re.search(f'id="{arrow}" rel="\\w+" href="([^"]+)"', page)
        return [re.search(r"Week (\d+)", page)[1], *(follow(link[1], arrow) if link else [])]

    assert follow(f"{office.address}week/", "earlier") == ["26", "25", "24"]
    assert follow(f"{office.address}week/", "later") == ["26", "27"]
    assert office.owner.get(f"{office.address}day/2026-07-01/").status_code == 404
    assert "Nobody in the club played" in office.owner.reads(f"{office.address}day/2000-01-01/")


@pytest.mark.postgres
def test_the_hall_of_fame_counts_the_weeks_of_a_long_outage(office, winner, clock):
    for day in ("2026-06-17", "2026-07-01"):
        office.at(f"{day} 12:00")
        office.owner.win(day, clock)
    office.at("2026-07-08 12:00")
    office.owner.win("2026-07-08", clock)
    office.owner.page("/")
    before = everything_stored()
    weeks = ["27, 2026 Chefen 20", "25, 2026 Chefen 20", "24, 2026 Bodil 20"]
    assert office.rows("hall-of-fame/") == weeks
    assert office.on_the_pages()[:2] == led_by("Bodil")[:2]
    assert everything_stored() == before
    store_placings()
    assert (office.rows("hall-of-fame/"), Placing.objects.count()) == (weeks, 4 + 4 + 2)
    assert "Chefen 2 weeks Bodil 1 week" in office.owner.reads(f"{office.address}hall-of-fame/")


def test_pruning_a_guest_takes_their_name_and_deleting_the_club_takes_everything(guest, clock):
    office = Office(guest.with_account("Chefen"), clock)
    play(office.join("Smøl").start(WEDNESDAY), "draw")
    office.owner.win(WEDNESDAY, clock)
    clock.shift(timedelta(days=401))
    call_command("prune")
    office.owner.log_in("Chefen")
    store_placings()
    assert (office.names(PAGES[0]), Placing.objects.count()) == (["Chefen"], 3)
    office.owner.post(f"{office.address}delete/")
    assert not Placing.objects.exists()


def test_cards_left_and_the_month_follow_live(new_bot):
    owner, member = new_bot(), new_bot()
    page = owner.post("/clubs/", name="Kontoret", nickname="Chefen")
    member.post(invitation_in(page.text), nickname="Bo")
    today, month = (owner.watch(page.url.path + each) for each in ("", "month/"))
    deal_daily(days.today())
    member.start_daily().play(*QUICK_LINE[:-1], "give-up")
    today.until(lambda: "Bo 1 card left" in today.text("club-tables"))
    assert cards_in(today.regions["club-tables"]) == []
    win_in(owner, 60)
    month.until(lambda: "Chefen 1 20" in month.text("club-period"))
