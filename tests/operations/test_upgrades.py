"""The stored sites are migrated, and played on."""

import re
import sqlite3
from contextlib import closing
from functools import cache
from types import SimpleNamespace

import pytest
from django.utils import timezone

from game.computers import Times
from game.solver.coach import VERSION
from leaderboard.dailies import days
from tests.support.authenticator import USE, Authenticator
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK, QUICK_LINE
from tests.support.journey import STEPS, stars_on
from tests.support.leagues import league_in
from tests.support.markup import listed, socket_path, text_of
from tests.support.races import enter
from tests.support.stored import query
from tests.support.stored_sites import SITES, succeed, unpack
from tests.support.tournaments import table_in, table_in_csv
from tests.support.trophies import NEWS, earned_in
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

GUEST_COOKIE = "0123456789abcdef0123456789abcdef"
SECRET_KEY = "the-key-that-signed-the-session-of-a-stored-site-0123456789"
# Karen's log-in on her phone, and the marker of a page that was drawn there before it.
SESSION = "j8dapjxxr4xcjqx2j8ntq42m718x10zp"
GUESTS_PAGE = (
    "gAAAAABrNdNAzGi9QbGm5XgK5oIhX2_9WQY1vl0SJClg7xyGsY60rFWX_KfMwj3zSX8e56Zk1ZuCNSZHDwDQL3Al"
    "nrlw8qBrXGTa9g5mP_9BViJEfU63dqbWCbgmJlEz2faJI0er3ubb"
)
# Tove's ways back, and the site's key for pushes. Her reminder's address is at no real host.
PASSKEY_SEED, USER_HANDLE = 2026, "PTjBucx-4wNljvCJ75OkqJwIFGIP2tRNsZkO0Hg_Jbs"
RECOVERY_CODE = "9ZS1-EZ11-TTJT-8513-VFTA-2KMR"
PUSH_KEY = "BEHKD4t9xOeiir0OxOZ1LeNG9oQXcnAxdGHxDXaCtK4AN6655RkjAOmNgOS9ylKPsfUXWOOjIjjfmlH-G1tXA10"


def log_ins_at(server, visit):
    """Gives a player's browser by name. One log-in each, since the real hasher is slow."""

    @cache
    def logged_in(name):
        (bot := visit(server)).log_in(name)
        return bot

    return logged_in


def news_of(bot):
    return bot.http.get(bot.server.url + NEWS, headers={"HX-Request": "true"})


def keep_from_expiring(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE django_session SET expire_date = '2999-01-01 00:00:00'")
        database.execute("UPDATE races_room SET active_at = datetime() WHERE id > 5")
        if database.execute("PRAGMA table_info(leaderboard_reminder)").fetchall():
            # Or the job would find that its address is no push service's, and turn it off.
            database.execute(
                "UPDATE leaderboard_reminder SET due_at = ?",
                [str(timezone.now() + days.ONE_DAY)[:19]],
            )


def check_it_plays(server, visit, logged_in):
    guest = visit(server)
    guest.http.cookies.set("guest", GUEST_COOKIE, domain="127.0.0.1")
    page = guest.get("/").text
    assert 'data-back="lotus"' in page
    board = guest.sit(socket_path(page))
    assert board.status["moves"] == 23
    assert board.play(*ORDINARY_LINE[20:]).status["status"] == "won"

    account = logged_in("Søren")
    rows = listed(account.get("/leaderboard/2026-12-25/").text)
    assert [(row.moves, row.is_own) for row in rows] == [(16, False), (17, True)]
    assert rows[1].name == "Søren"
    assert "Far" in account.get(re.search(r"/clubs/\w{20}/", guest.get("/clubs/").text)[0]).text
    assert re.findall(r'data-points="(\d+)"', guest.get("/leaderboard/all-time/").text)[-2:] == [
        "20",
        "15",
    ]
    ((given_up,),) = query(server, "SELECT key FROM game_game WHERE id = 4")
    assert "lost the game" in account.get(f"/play/{given_up}/review/").text
    assert "shortest win: 64 moves" in account.get(f"/play/{given_up}/solution/").text
    assert "Gave up" in guest.get(f"/challenge/{board.path.split('/')[-2]}/").text


def check_trophies_for_past_play(server, visit, logged_in, *, has_raced):
    account = logged_in("Søren")
    (guest := visit(server)).http.cookies.set("guest", GUEST_COOKIE, domain="127.0.0.1")
    shelf = earned_in(account.get("/me/").text)
    assert shelf >= {"first-win", "first-daily", "good-company"}
    assert ("beat-person" in earned_in(guest.get("/me/").text)) == has_raced
    lines = [news_of(account).text for _ in range(2)]
    assert ["New trophies" in line for line in lines] == [True, False]


def check_stored_jobs_are_done(server):
    eventually(lambda: not query(server, "SELECT 1 FROM storage_job"), patience=120)
    assert (QUICK, 16) in query(server, "SELECT deal, par FROM game_solution")
    assert query(server, "SELECT 1 FROM leaderboard_daily WHERE day = '2026-12-26'")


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
    graded = f"SELECT 1 FROM game_assessment WHERE game_id = 8 AND version = {VERSION}"
    eventually(lambda: query(server, graded), patience=120)  # The coach has low priority.
    assert "A mistake." in guest.get(review).text
    assert "· 1:07" in guest.get(f"/play/{credited[0]}/review/", step=999).text
    status = guest.sit(f"/ws/game/{gentle[0]}/").status
    assert (status["relaxed"], status["open"], status["moves"]) == (True, True, 5)


def check_ratings_and_medals(server, visit, logged_in):
    guest = visit(server)
    guest.http.cookies.set("guest", GUEST_COOKIE[::-1], domain="127.0.0.1")
    assert 'data-rating="1735" data-provisional' in guest.get("/me/").text
    assert "beat-computer" in earned_in(guest.get("/me/").text)
    ((key,),) = query(server, "SELECT key FROM races_race WHERE is_rated")
    assert listed(guest.get(f"/race/result/{key}/").text)[1].name == "Bastet (computer)"
    assert "Bastet (computer)’s game" in guest.get(f"/race/result/{key}/computer/4/").text
    confirmed = listed(guest.get("/leaderboard/2026-12-25/", confirmed=1).text)
    assert [row.name for row in confirmed][1:] == ["Søren"]  # The day had closed.
    account = logged_in("Søren")
    assert 'data-medal="gold"' in account.get("/calendar/2026-12/").text
    assert "gold" in earned_in(account.get("/me/").text)


def check_what_the_operator_stored(server, visit):
    """Its finished games, which the checks above replay, are packed."""
    guest = visit(server)
    guest.http.cookies.set("pyramide_5e1ec7ed_guest", GUEST_COOKIE, domain="127.0.0.1")
    assert 'data-back="lotus"' in guest.get("/").text
    eventually(lambda: "Happy New Year" in guest.get("/").text)
    assert "Søren" in str(guest.download()["reports_made"])


def check_tournament_and_club_history(server, logged_in):
    ((key,),) = query(server, "SELECT key FROM races_tournament WHERE id = 1")
    final = [(1, "Søren Å", 24), (2, "A deleted player", 22), (3, "Bes (computer)", 20)]
    member = logged_in("Søren")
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
    assert news_of(guest).status_code == 204
    assert "first-step" in earned_in(guest.get("/me/").text)


def check_an_outage_a_log_in_and_a_deletion(server, logged_in):
    inge = logged_in("Inge")
    ((key,),) = query(server, "SELECT key FROM races_race WHERE unrated_for = 'outage'")
    assert "the server was interrupted" in inge.get(f"/race/result/{key}/").text
    assert inge.sit(socket_path(inge.get("/journey/1/").text)).status["moves"] == 4
    assert "step-set-aside" in {each["mode"] for each in inge.download()["games"]}
    eventually(lambda: not query(server, "SELECT 1 FROM players_player WHERE NOT is_active"))


def check_why_a_race_ended(server, logged_in):
    inge = logged_in("Inge")
    ((key,),) = query(server, "SELECT key FROM races_race WHERE id = 6")
    page = inge.get(f"/race/result/{key}/").text
    assert ("Inge went away." in page, "Rask Solsort 59 gave up." in page) == (True, True)
    races = inge.download()["races"]
    assert [each["ending"] for each in races] == ["won", "went-away"]


def check_twins_a_leaver_and_a_removal(server, logged_in):
    karen = logged_in("Karen")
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


def check_a_hand_over_a_former_guest_and_a_second_grading(server, visit, logged_in):
    (phone := visit(server)).http.cookies.set("sessionid", SESSION, domain="127.0.0.1")
    status = phone.sit(socket_path(phone.get("/").text)).play("pause", "resume").status
    assert (status["moves"], status["ms"], status["runs"]) == (3, 0, False)
    answer = phone.post("/race/", level="easy", whose=GUESTS_PAGE)
    assert (answer.status_code, "<race-room" in answer.text) == (200, True)
    account = logged_in("Søren")  # Only the earlier coach found a game flawless.
    assert "full-skill" in earned_in(account.get("/me/").text)


def check_moderation_a_cancellation_and_new_settings(logged_in):
    banned = logged_in("Villy")
    assert [each["deed"] for each in banned.download()["moderation"]] == ["Banned the player"]
    karen = logged_in("Karen")
    page = karen.get("/race/62HFPN/").text
    assert "The host has cancelled" in page
    assert ('data-one-tap="on"' in page, 'data-buzz="on"' in page) == (True, False)


def check_a_league_its_notice_and_a_provisional_result(server, visit):
    assert "moved up to league 5" in (liv := visit(server)).log_in("Liv").text
    assert liv.download()["league"] == 5
    assert league_in(liv.get("/leaderboard/league/").text) == 5
    assert re.search("data-rank[^>]*data-provisional", liv.get("/leaderboard/2026-12-30/").text)


def check_devices_keys_a_day_off_and_a_reminder(server, visit):
    first, phone, lost, with_code = (visit(server) for _ in range(4))
    for browser, digit in ((first, "a"), (phone, "b"), (lost, "c")):
        browser.http.cookies.set("guest", digit * 32, domain="127.0.0.1")
    assert "This device was shut out" in lost.get("/me/").text
    assert phone.get("/me/devices/").text.count("data-device=") == 2
    with_code.post("/accounts/recover/", code=RECOVERY_CODE)
    by_name = SimpleNamespace(url=server.url.replace("127.0.0.1", "localhost"))
    with_passkey, passkey = visit(by_name).arrive(), Authenticator(PASSKEY_SEED)
    passkey.host, passkey.user_handle = "localhost", USER_HANDLE
    with_passkey.post(USE, **passkey.assertion(with_passkey, by_name.url))
    for browser in (first, phone, with_code, with_passkey):
        assert "Strikkeklubben" in browser.get("/clubs/").text
    club = re.search(r"/clubs/\w{20}/", phone.get("/clubs/").text)[0]
    assert "Owner: Tove" in text_of(phone.get(club).text)
    marks = re.findall(r'data-mark="([\w-]+)"', phone.get("/calendar/2026-12/").text)
    assert marks[13:16] == ["won", "day-off", "won"]  # The last was without the clock.
    data = phone.download()
    assert (data["player"]["offers"], data["reminder"]["hour"]) == ({"save": "2026-12-14"}, 19)
    assert PUSH_KEY in with_passkey.get("/me/reminder/").text


def check_past_days_and_a_win_that_awaits_its_batch(server, visit):
    (ib := visit(server)).http.cookies.set("guest", "d" * 32, domain="127.0.0.1")
    assert query(server, "SELECT longest FROM leaderboard_pastdays") == [(3,)]
    assert "Longest streak 3" in text_of(ib.get("/me/").text)
    is_waiting = "SELECT 1 FROM leaderboard_attempt WHERE awaits_batch"
    eventually(lambda: not query(server, is_waiting), patience=120)
    assert 'data-points="75" data-me' in ib.get("/leaderboard/all-time/").text
    streak = "SELECT points, wins, length FROM leaderboard_tally WHERE last_won = '2026-12-24'"
    assert query(server, streak) == [(3, 5, 2)]


def check_classic_games_and_their_challenge(server, visit):
    (rasmus := visit(server)).http.cookies.set("guest", "e" * 32, domain="127.0.0.1")
    page = text_of(rasmus.get("/me/").text)
    assert "Classic rules Played 1 Won 1 Best time 1:15 Fewest moves 20" in page
    rasmus.post("/play/new/")
    assert [game["rules"] for game in rasmus.download()["games"]] == ["classic", "classic"]

    (friend := visit(server)).http.cookies.set("guest", "f" * 32, domain="127.0.0.1")
    board = friend.sit(socket_path(friend.get("/").text))
    assert board.play(*["draw"] * 21, "recycle").status["moves"] == 70  # Its passes are used up.
    assert board.play(*QUICK_LINE).status["status"] == "won"
    assert friend.download()["deals_watched"] == [{"deal": ORDINARY, "rules": "classic"}]
    pars = f"SELECT rules, par FROM game_solution WHERE deal = '{QUICK}' ORDER BY rules"
    eventually(lambda: query(server, pars) == [("classic", 16), ("danish", 16)], patience=120)


@pytest.mark.parametrize("dump", SITES, ids=lambda path: path.stem)
def test_a_stored_site_migrates_and_still_plays(serve, visit, tmp_path, dump):
    path = unpack(dump, tmp_path / "pyramidekabale.sqlite3")
    if dump.stem >= "12":
        keep_from_expiring(path)
    server = serve(folder=tmp_path, SECRET_KEY=SECRET_KEY)
    logged_in = log_ins_at(server, visit)
    if dump.stem == "03-jobs":
        check_stored_jobs_are_done(server)
    check_trophies_for_past_play(server, visit, logged_in, has_raced=dump.stem >= "02")
    check_it_plays(server, visit, logged_in)
    for (key,) in query(server, "SELECT key FROM races_race WHERE id = 1"):
        page = visit(server).get(f"/race/result/{key}/").text
        assert [row.name for row in listed(page)] == ["Far", "Søren"]
        assert "Went away" in page
    if dump.stem >= "04":
        check_names_notices_and_typed_text(server, visit)
    if dump.stem >= "05":
        check_credit_and_coaching(server, visit)
    if dump.stem >= "06":
        check_ratings_and_medals(server, visit, logged_in)
    if dump.stem >= "07":
        check_what_the_operator_stored(server, visit)
    if dump.stem >= "08":
        check_tournament_and_club_history(server, logged_in)
    if dump.stem >= "09":
        check_the_journey_and_a_granted_trophy(server, visit)
    if dump.stem >= "10":
        check_an_outage_a_log_in_and_a_deletion(server, logged_in)
    if dump.stem >= "11":
        check_why_a_race_ended(server, logged_in)
    if dump.stem >= "12":
        check_twins_a_leaver_and_a_removal(server, logged_in)
        check_a_hand_over_a_former_guest_and_a_second_grading(server, visit, logged_in)
    if dump.stem >= "13":
        check_moderation_a_cancellation_and_new_settings(logged_in)
    if dump.stem >= "14":
        check_a_league_its_notice_and_a_provisional_result(server, visit)
    if dump.stem >= "15":
        check_devices_keys_a_day_off_and_a_reminder(server, visit)
    if dump.stem >= "16":
        check_past_days_and_a_win_that_awaits_its_batch(server, visit)
    if dump.stem >= "17":
        check_classic_games_and_their_challenge(server, visit)
    else:
        for table in ("game", "solution", "dealtimes", "sighting"):
            assert not query(server, f"SELECT 1 FROM game_{table} WHERE rules != 'danish'")
    eventually(lambda: query(server, "SELECT 1 FROM game_dealtimes"), patience=120)
    for times in query(server, f"SELECT {', '.join(Times._fields)} FROM game_dealtimes"):
        assert list(times) == sorted(set(times), reverse=True)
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


def test_the_oldest_stored_site_restores_into_postgresql(serve, visit, services, tmp_path):
    succeed(tmp_path, "restore", unpack(SITES[0], tmp_path / "file"), **services)
    server = serve(**services)
    check_it_plays(server, visit, log_ins_at(server, visit))


def test_the_rules_outlast_postgresql_and_its_backup(serve, visit, services, tmp_path):
    succeed(tmp_path, "restore", unpack(SITES[16], tmp_path / "file"), **services)
    succeed(tmp_path, "backup", backup := tmp_path / "from-postgresql", **services)
    succeed(tmp_path, "restore", backup, **services)
    check_classic_games_and_their_challenge(serve(**services), visit)


def check_a_backup_precedes_each_migration(serve, site, **settings):
    """Restores the site, and goes back to before twins. Returns its server and last backup."""
    folder = site.parent

    def backups():
        return sorted((folder / "backups").glob("*-before-migrating.sqlite3"))

    def knows_twins(backup):
        with closing(sqlite3.connect(backup)) as file:
            assert file.execute("SELECT 1 FROM players_player WHERE username = 'søren'").fetchall()
            return "is_twin" in str(file.execute("SELECT sql FROM sqlite_master").fetchall())

    succeed(folder, "restore", site, **settings)
    assert not backups()
    succeed(folder, "migrate", "leaderboard", "0009", **settings)
    server, _ = serve(folder=folder, count=2, **settings)
    assert [knows_twins(each) for each in backups()] == [True, False]
    return server, backups()[-1]


def test_a_backup_precedes_each_migration_and_restores_with_a_deleted_winners_place(
    serve, tmp_path
):
    site = unpack(SITES[1], tmp_path / "file")
    with closing(sqlite3.connect(site)) as database, database:
        database.execute("DELETE FROM races_racer WHERE place = 1")  # As the release did.
    server, backup = check_a_backup_precedes_each_migration(serve, site)
    succeed(tmp_path, "restore", backup)
    eventually(lambda: server.get("/readyz").is_success)
    ((key,),) = query(server, "SELECT key FROM races_race")
    page = server.get(f"/race/result/{key}/").text
    assert [(row.rank, row.name) for row in listed(page)] == [(2, "Søren")]
    assert '<tr data-rank="1" data-deleted>' in page


def test_so_it_does_on_postgresql_where_twins_from_before_are_marked(serve, services, tmp_path):
    """It refuses some changes to a schema in a transaction that has changed rows."""
    site = unpack(SITES[11], tmp_path / "file")
    server, backup = check_a_backup_precedes_each_migration(serve, site, **services)
    twins = "SELECT span, nickname FROM leaderboard_placing WHERE is_twin"
    assert query(server, twins) == [("day", "")]
    succeed(tmp_path, "restore", backup, **services)
