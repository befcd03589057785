import pytest
from django.utils import timezone

from leaderboard.clubs import membership
from leaderboard.dailies import days
from leaderboard.models import Attempt
from players.models import Player
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.markup import listed, socket_path, status_in
from tests.support.results import backdate, store_results, win_in
from tests.support.visitors import deal_daily


def rows(watcher):
    return listed("".join(watcher.regions.values()))


@pytest.mark.postgres
def test_a_result_reaches_every_watcher_with_their_own_row_marked(new_bot):
    first, second = new_bot(), new_bot()
    win_in(first, 90)
    own, stranger = first.watch(), new_bot().watch()
    win_in(second, 30)
    for watcher in (own, stranger):
        watcher.until(lambda watcher=watcher: len(rows(watcher)) == 2)
    assert [row.is_own for row in rows(own)] == [False, True]
    assert [row.is_own for row in rows(stranger)] == [False, False]


def test_a_provisional_row_moves_into_its_place_when_it_is_confirmed(new_bot):
    store_results(days.today(), [(60_000, 50)])
    win_in(quick := new_bot(), 10)
    watchers = [quick.watch(), new_bot().watch()]

    def all_show(ranks, provisional):
        for each in watchers:
            each.until(lambda each=each: [row.rank for row in rows(each)] == ranks)
            assert each.regions["standings"].count("data-provisional") == provisional

    all_show([1, 1], provisional=1)
    player = Attempt.objects.get(is_confirmed=False).player
    won = {"deal": QUICK, "is_fresh": True, "outcome": "won", "ms": 10_000, "moves": 16}
    for _ in range(3):
        player.games.create(mode="free", ended_at=timezone.now(), **won)
    quick.post("/accounts/name/", name="Lynet")  # Any change has their results judged again.
    all_show([1, 2], provisional=0)


def test_an_own_row_on_another_page_and_a_results_rivals_and_percentile_follow_the_results(new_bot):
    store_results(days.today(), [(10_000, 50)] * 59 + [(800_000, 50)] + [(10**7, 50)] * 60)
    slow = new_bot()
    board = win_in(slow, 900)
    page = slow.get(board.path.replace("/ws/game/", "/play/") + "review/").text
    assert "Faster than 50%" in page
    assert "data-socket" not in board.regions["panel"]
    analysis = slow.connect(socket_path(page[page.index('data-socket="/ws/leader') :]) + "&lang=en")
    watcher = slow.watch()
    watcher.until(lambda: rows(watcher))
    assert rows(watcher)[-1].rank == 61
    browser = slow.connect(socket_path(slow.get("/leaderboard/").text) + "&renumbers=1")
    browser.until(lambda: rows(browser))
    result = slow.connect(f"{board.path}?page={'a' * 16}&renumbers=1")
    result.until(lambda: "panel" in result.regions)
    win_in(new_bot(), 300)
    watcher.until(lambda: rows(watcher)[-1].rank == 62)
    browser.until(lambda: 'data-ranks="62"' in "".join(browser.frames))
    result.until(lambda: 'data-ranks="61 62 63"' in "".join(result.frames))
    board.until(lambda: board.regions.get("own-rank") == "62")
    assert [row.rank for row in listed(board.regions["rivals"])] == [61, 62, 63]
    analysis.until(lambda: "Faster than 49%" in analysis.regions.get("histogram", ""))


@pytest.mark.postgres
def test_the_number_playing_counts_players_not_tabs_and_falls_when_they_win_or_leave(new_bot):
    deal_daily(days.today())
    watcher, first, second = new_bot().watch(), new_bot(), new_bot()
    board = first.start_daily()
    first.sit(board.path)
    second.start_daily()
    watcher.until(lambda: watcher.text("playing-now") == "2 are playing now")
    second.close()
    watcher.until(lambda: watcher.text("playing-now") == "1 is playing now")
    board.play(*QUICK_LINE)
    watcher.until(lambda: watcher.text("playing-now") == "")


def test_the_standings_and_the_league_follow_a_game_that_is_begun_in_another_tab(bot):
    deal_daily(days.today())
    bot.sign_up("Åse")
    pages = {"day-choices": bot.watch(), "league": bot.watch("/leaderboard/league/")}
    for region, page in pages.items():
        page.until(lambda page=page, region=region: region in page.regions)
    bot.start_daily()
    for region, page in pages.items():
        page.until(lambda page=page, region=region: "Continue today’s deal" in page.text(region))


def test_a_new_name_reaches_the_watchers(new_bot):
    winner, watcher = new_bot(), new_bot().watch()
    win_in(winner, 60)
    watcher.until(lambda: rows(watcher))
    winner.sign_up("Åse")
    watcher.until(lambda: [row.name for row in rows(watcher)] == ["Åse"])


def test_the_weeks_list_the_league_and_my_page_follow_a_win(bot):
    deal_daily(days.today())
    path = bot.start_daily().play(QUICK_LINE[0]).path
    week, own = bot.watch("/leaderboard/week/"), bot.watch("/me/")
    own.until(lambda: "Playing" in own.text("own-games"))
    week.until(lambda: "Nobody is on the list" in week.text("list"))
    league = bot.watch("/leaderboard/league/")
    league.until(lambda: "Continue today’s deal" in league.text("league"))
    backdate(60)
    bot.sit(path).play(*QUICK_LINE[1:])
    league.until(lambda: 'data-rank="1" data-beaten="1" data-points="20"' in league.regions["list"])
    own.until(lambda: "Played 1 Won 1" in own.text("own-figures"))
    assert "Playing" not in own.text("own-games")
    week.until(lambda: 'data-rank="1" data-points="20" data-me' in week.regions["list"])


def test_a_provisional_results_own_rank_follows_for_scripts_too(new_bot):
    quick = new_bot()
    result = win_in(quick, 15)
    assert 'data-rank="1"' in result.regions["panel"]
    store_results(days.today(), [(10_000, 50)])
    win_in(new_bot(), 300)
    result.until(lambda: 'data-rank="2"' in result.regions.get("own-rank", ""))
    assert "data-me data-provisional>2<" in result.regions["own-rank"]


def test_a_members_result_follows_the_club_and_a_reconnect_follows_it_too(new_bot):
    first, second = new_bot(), new_bot()
    path = win_in(first, 90).path
    club = membership.create(Player.objects.get(), "Kontoret", "Chefen")
    running = second.start_daily().path
    membership.join(Player.objects.latest("pk"), club, "Bo")
    board = first.sit(path)
    assert "Kontoret 1 You" in board.text("panel")
    backdate(60, key=running.split("/")[-2])
    second.sit(running).play(*QUICK_LINE)
    board.until(lambda: "2 You" in board.text("club-today") and board.text("own-rank") == "2")
    assert [status_in(each)["frame"] for each in board.frames] == [*range(len(board.frames))]
