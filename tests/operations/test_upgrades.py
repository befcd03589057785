"""Each file in tests/data/sites is a site as some version stored it. See docs/developing.md."""

import re
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from leaderboard.dailies import days
from tests.support.deals import ORDINARY_LINE, QUICK
from tests.support.journey import STEPS, stars_on
from tests.support.markup import listed, socket_path, text_of
from tests.support.races import enter
from tests.support.server import ROOT, run_command
from tests.support.stored import query
from tests.support.tournaments import table_in, table_in_csv
from tests.support.trophies import NEWS, earned_in
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

SITES = sorted((ROOT / "tests" / "data" / "sites").glob("*.sql"))
GUEST_COOKIE = "0123456789abcdef0123456789abcdef"
SECRET_KEY = "the-key-that-signed-the-session-of-a-stored-site-0123456789"
# Karen's log-in on her phone, and the marker of a page that was drawn there before it.
SESSION = "j8dapjxxr4xcjqx2j8ntq42m718x10zp"
GUESTS_PAGE = (
    "gAAAAABrNdNAzGi9QbGm5XgK5oIhX2_9WQY1vl0SJClg7xyGsY60rFWX_KfMwj3zSX8e56Zk1ZuCNSZHDwDQL3Al"
    "nrlw8qBrXGTa9g5mP_9BViJEfU63dqbWCbgmJlEz2faJI0er3ubb"
)


def unpack(dump, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(dump.read_text("utf-8"))
    return path


def keep_from_expiring(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE django_session SET expire_date = '2999-01-01 00:00:00'")
        database.execute("UPDATE races_room SET active_at = datetime() WHERE id > 5")


def check_it_plays(server, visit):
    guest = visit(server)
    guest.http.cookies.set("guest", GUEST_COOKIE, domain="127.0.0.1")
    page = guest.get("/").text
    assert 'data-back="lotus"' in page
    board = guest.sit(socket_path(page))
    assert board.status["moves"] == 23
    assert board.play(*ORDINARY_LINE[20:]).status["status"] == "won"

    account = visit(server)
    account.log_in("Søren")
    rows = listed(account.get("/leaderboard/2026-12-25/").text)
    assert [(row.moves, row.is_own) for row in rows] == [(16, False), (17, True)]
    assert rows[1].name == "Søren"
    assert "Far" in account.get(re.search(r"/clubs/\w{20}/", guest.get("/clubs/").text)[0]).text
    assert re.findall(r'data-points="(\d+)"', guest.get("/leaderboard/all-time/").text) == [
        "20",
        "15",
    ]
    ((given_up,),) = query(server, "SELECT key FROM game_game WHERE id = 4")
    assert "lost the game" in account.get(f"/play/{given_up}/review/").text
    assert "shortest win: 64 moves" in account.get(f"/play/{given_up}/solution/").text
    assert "Gave up" in guest.get(f"/challenge/{board.path.split('/')[-2]}/").text


def check_trophies_for_past_play(server, visit, *, has_raced):
    (account := visit(server)).log_in("Søren")
    (guest := visit(server)).http.cookies.set("guest", GUEST_COOKIE, domain="127.0.0.1")
    shelf = earned_in(account.get("/me/").text)
    assert shelf >= {"first-win", "first-daily", "good-company"}
    assert ("beat-person" in earned_in(guest.get("/me/").text)) == has_raced
    account.http.headers["HX-Request"] = "true"
    lines = [account.get(NEWS).text for _ in range(2)]
    assert ["New trophies" in line for line in lines] == [True, False]


def check_names_notices_and_typed_text(server, visit):
    guest = visit(server)
    guest.http.cookies.set("guest", GUEST_COOKIE[::-1], domain="127.0.0.1")
    page = guest.get("/me/").text
    assert ("Mormor (gæst)" in page, "removed from the club “Kantinen”" in page) == (True, True)
    assert "has hidden that name" in guest.post("/accounts/name/", name="Grimrian").text
    ((key,),) = query(server, "SELECT key FROM game_game WHERE typed_text != ''")
    assert "Min kabale" in guest.get("/solve/", game=key).text


def check_credit_and_coaching(server, visit):
    guest = visit(server)
    guest.http.cookies.set("guest", GUEST_COOKIE[::-1], domain="127.0.0.1")
    credited, gentle = query(server, "SELECT key FROM game_game WHERE id IN (8, 9) ORDER BY id")
    review = f"/play/{credited[0]}/review/"
    assert "Working out your skill" in guest.get(review).text  # An earlier one graded it.
    eventually(lambda: "A mistake." in guest.get(review).text)
    assert "· 1:07" in guest.get(f"/play/{credited[0]}/review/", step=999).text
    status = guest.sit(f"/ws/game/{gentle[0]}/").status
    assert (status["relaxed"], status["open"], status["moves"]) == (True, True, 5)


def check_ratings_and_medals(server, visit):
    guest = visit(server)
    guest.http.cookies.set("guest", GUEST_COOKIE[::-1], domain="127.0.0.1")
    assert 'data-rating="1735" data-provisional' in guest.get("/me/").text
    assert "beat-computer" in earned_in(guest.get("/me/").text)
    ((key,),) = query(server, "SELECT key FROM races_race WHERE is_rated")
    assert listed(guest.get(f"/race/result/{key}/").text)[1].name == "Bastet (computer)"
    assert "Bastet (computer)’s game" in guest.get(f"/race/result/{key}/computer/4/").text
    confirmed = listed(guest.get("/leaderboard/2026-12-25/", confirmed=1).text)
    assert [row.name for row in confirmed] == ["Søren"]
    account = visit(server)
    account.log_in("Søren")
    assert 'data-medal="gold"' in account.get("/calendar/2026-12/").text
    assert "gold" in earned_in(account.get("/me/").text)


def check_what_the_operator_stored(server, visit):
    """Its finished games, which the checks above replay, are packed."""
    guest = visit(server)
    guest.http.cookies.set("pyramide_5e1ec7ed_guest", GUEST_COOKIE, domain="127.0.0.1")
    assert 'data-back="lotus"' in guest.get("/").text
    eventually(lambda: "Happy New Year" in guest.get("/").text)
    assert "Søren" in str(guest.download()["reports_made"])


def check_tournament_and_club_history(server, visit):
    ((key,),) = query(server, "SELECT key FROM races_tournament WHERE id = 1")
    final = [(1, "Søren Å", 24), (2, "A deleted player", 22), (3, "Bes (computer)", 20)]
    (member := visit(server)).log_in("Søren")
    assert table_in(member.get(f"/race/tournament/{key}/").text) == final
    assert table_in_csv(member.get(f"/race/tournament/{key}/csv/").content) == final
    assert earned_in(member.get("/me/").text) >= {"tournament", "podium"}
    club = member.get("/clubs/", code="skp9 twp5").url.path
    assert "Julefrokost" in member.get(f"{club}hall-of-fame/").text
    assert re.findall(r'data-points="(\d+)"', member.get(f"{club}week/2026-12-21/").text) == [
        "20",
        "15",
    ]


def check_the_journey_and_a_granted_trophy(server, visit):
    (guest := visit(server)).http.cookies.set("guest", GUEST_COOKIE[::-1], domain="127.0.0.1")
    assert list(stars_on(guest.get("/journey/").text).values())[:4] == [3, 0, 0, 0]
    board = guest.sit(socket_path(guest.get("/journey/3/").text))
    assert board.status["moves"] == 2
    assert 'data-stars-won="1"' in board.play(*STEPS[3].line.split()[1:]).regions["panel"]
    guest.http.headers["HX-Request"] = "true"
    assert guest.get(NEWS).status_code == 204
    assert "first-step" in earned_in(guest.get("/me/").text)


def check_an_outage_a_log_in_and_a_deletion(server, visit):
    (inge := visit(server)).log_in("Inge")
    ((key,),) = query(server, "SELECT key FROM races_race WHERE unrated_for = 'outage'")
    assert "the server was interrupted" in inge.get(f"/race/result/{key}/").text
    assert inge.sit(socket_path(inge.get("/journey/1/").text)).status["moves"] == 4
    assert "step-set-aside" in {each["mode"] for each in inge.download()["games"]}
    eventually(lambda: not query(server, "SELECT 1 FROM players_player WHERE NOT is_active"))


def check_why_a_race_ended(server, visit):
    (inge := visit(server)).log_in("Inge")
    ((key,),) = query(server, "SELECT key FROM races_race WHERE id = 6")
    page = inge.get(f"/race/result/{key}/").text
    assert ("Inge went away." in page, "Rask Solsort 59 gave up." in page) == (True, True)
    races = inge.download()["races"]
    assert [each["ending"] for each in races] == ["won", "went-away"]


def check_twins_a_leaver_and_a_removal(server, visit):
    (karen := visit(server)).log_in("Karen")
    club = re.search(r"/clubs/\w{20}/", karen.get("/clubs/").text)[0]
    assert re.search("Formanden.*Telefonen", text_of(karen.get(f"{club}day/2026-12-29/").text))
    assert "Ole" in text_of(karen.get(f"{club}manage/").text).partition("Former members")[2]
    enter(karen, "/race/HFK94Z/")
    assert "Started by Ole" in karen.get(club).text
    ((key,),) = query(server, "SELECT key FROM races_race WHERE id = 7")
    result = listed(karen.get(f"/race/result/{key}/").text)
    assert [(row.rank, row.name) for row in result] == [(1, "Formanden")]
    lines = karen.get("/race/62HFPN/calendar/").text.split()
    assert {"SEQUENCE:2", "STATUS:CANCELLED", "DTSTART:20270103T040024Z"} <= {*lines}


def check_a_hand_over_a_former_guest_and_a_second_grading(server, visit):
    (phone := visit(server)).http.cookies.set("sessionid", SESSION, domain="127.0.0.1")
    status = phone.sit(socket_path(phone.get("/").text)).play("pause", "resume").status
    assert (status["moves"], status["ms"], status["runs"]) == (3, 0, False)
    answer = phone.post("/race/", level="easy", whose=GUESTS_PAGE)
    assert (answer.status_code, "<race-room" in answer.text) == (200, True)
    (account := visit(server)).log_in("Søren")  # Only the earlier coach found a game flawless.
    assert "full-skill" in earned_in(account.get("/me/").text)


def check_moderation_a_cancellation_and_new_settings(server, visit):
    (banned := visit(server)).log_in("Villy")
    assert [each["deed"] for each in banned.download()["moderation"]] == ["Banned the player"]
    (karen := visit(server)).log_in("Karen")
    page = karen.get("/race/62HFPN/").text
    assert "The host has cancelled" in page
    assert ('data-one-tap="on"' in page, 'data-buzz="on"' in page) == (True, False)


@pytest.mark.parametrize("dump", SITES, ids=lambda path: path.stem)
def test_a_stored_site_migrates_and_still_plays(serve, visit, tmp_path, dump):
    path = unpack(dump, tmp_path / "pyramidekabale.sqlite3")
    if dump.stem >= "12":
        keep_from_expiring(path)
    server = serve(folder=tmp_path, SECRET_KEY=SECRET_KEY)
    check_trophies_for_past_play(server, visit, has_raced=dump.stem >= "02")
    check_it_plays(server, visit)
    for (key,) in query(server, "SELECT key FROM races_race WHERE id = 1"):
        page = visit(server).get(f"/race/result/{key}/").text
        assert [row.name for row in listed(page)] == ["Far", "Søren"]
        assert "Went away" in page
    if dump.stem >= "04":
        check_names_notices_and_typed_text(server, visit)
    if dump.stem >= "05":
        check_credit_and_coaching(server, visit)
    if dump.stem >= "06":
        check_ratings_and_medals(server, visit)
    if dump.stem >= "07":
        check_what_the_operator_stored(server, visit)
    if dump.stem >= "08":
        check_tournament_and_club_history(server, visit)
    if dump.stem >= "09":
        check_the_journey_and_a_granted_trophy(server, visit)
    if dump.stem >= "10":
        check_an_outage_a_log_in_and_a_deletion(server, visit)
    if dump.stem >= "11":
        check_why_a_race_ended(server, visit)
    if dump.stem >= "12":
        check_twins_a_leaver_and_a_removal(server, visit)
        check_a_hand_over_a_former_guest_and_a_second_grading(server, visit)
    if dump.stem >= "13":
        check_moderation_a_cancellation_and_new_settings(server, visit)
    eventually(lambda: query(server, "SELECT 1 FROM game_dealtimes"))
    fresh = query(server, "SELECT DISTINCT is_fresh FROM game_game WHERE mode = 'race'")
    assert fresh == [(1,)] * (dump.stem >= "02")


def test_a_club_from_before_gets_a_code_invitations_and_last_weeks_table(serve, visit, tmp_path):
    monday = days.Period.around(days.Span.WEEK, days.today()).before.first
    dump = tmp_path / "dump.sql"
    dump.write_text(SITES[0].read_text("utf-8").replace("2026-12-25", str(monday)), "utf-8")
    unpack(dump, tmp_path / "pyramidekabale.sqlite3")
    server = serve(folder=tmp_path)
    (member := visit(server)).log_in("Søren")
    page = member.get(club := re.search(r"/clubs/\w{20}/", member.get("/clubs/").text)[0]).text
    assert "<club-call" in page
    assert "data-points" in member.get(f"{club}week/{monday}/").text
    code = re.search("<b data-code>(.*?)</b>", page)[1]
    assert "You are invited" in visit(server).get("/clubs/", code=code).text
    eventually(lambda: query(server, "SELECT 1 FROM leaderboard_placing WHERE span = 'day'"))
    assert len(listed(member.get(f"{club}day/{monday}/").text)) == 2


def test_stored_jobs_are_done_after_an_upgrade(serve, tmp_path):
    unpack(ROOT / "tests/data/sites/03-jobs.sql", tmp_path / "pyramidekabale.sqlite3")
    server = serve(folder=tmp_path)
    eventually(lambda: not query(server, "SELECT 1 FROM storage_job"))
    assert (QUICK, 16) in query(server, "SELECT deal, par FROM game_solution")
    assert query(server, "SELECT 1 FROM leaderboard_daily WHERE day = '2026-12-26'")


def test_a_restore_finds_the_place_of_a_winner_who_was_deleted_in_the_release(serve, tmp_path):
    backup = unpack(ROOT / "tests/data/sites/02-races.sql", tmp_path / "file")
    with closing(sqlite3.connect(backup)) as database, database:
        database.execute("DELETE FROM races_racer WHERE place = 1")
    assert run_command(tmp_path, "restore", backup).returncode == 0
    server = serve(folder=tmp_path)
    ((key,),) = query(server, "SELECT key FROM races_race")
    page = server.get(f"/race/result/{key}/").text
    assert [(row.rank, row.name) for row in listed(page)] == [(2, "Søren")]
    assert '<tr data-rank="1" data-deleted>' in page


def test_the_oldest_stored_site_restores_into_postgresql(serve, visit, services, tmp_path):
    result = run_command(tmp_path, "restore", unpack(SITES[0], tmp_path / "file"), **services)
    assert result.returncode == 0, result.stderr.decode()
    check_it_plays(serve(**services), visit)


def test_twins_from_before_are_marked_on_postgresql(services, tmp_path):
    """It refuses some changes to a schema in a transaction that has changed rows."""
    backup = unpack(SITES[11], tmp_path / "file")
    for command in (["restore", backup], ["migrate", "leaderboard", "0009"], ["migrate"]):
        result = run_command(tmp_path, *command, **services)
        assert result.returncode == 0, result.stderr.decode()
    twins = "SELECT span, nickname FROM leaderboard_placing WHERE is_twin"
    assert query(SimpleNamespace(settings=services), twins) == [("day", "")]


def check_a_backup_precedes_each_migration(serve, folder, **settings):
    def backups():
        return sorted((folder / "backups").glob("*-before-migrating.sqlite3"))

    def tables_in(backup):
        with closing(sqlite3.connect(backup)) as file:
            assert file.execute(
                "SELECT name FROM players_player WHERE username = 'søren'"
            ).fetchall()
            return {name for (name,) in file.execute("SELECT name FROM sqlite_master")}

    assert (
        run_command(folder, "restore", unpack(SITES[0], folder / "f"), **settings).returncode == 0
    )
    assert not backups()
    assert run_command(folder, "migrate", "journey", "zero", **settings).returncode == 0
    serve(folder=folder, count=2, **settings)
    assert ["journey_stepresult" in tables_in(each) for each in backups()] == [True, False]
    assert run_command(folder, "restore", backups()[-1], **settings).returncode == 0


def test_a_backup_precedes_each_migration_and_nothing_else(serve, tmp_path):
    check_a_backup_precedes_each_migration(serve, tmp_path)


def test_so_it_does_on_postgresql(serve, services, tmp_path):
    check_a_backup_precedes_each_migration(serve, tmp_path, **services)
