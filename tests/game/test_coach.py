import re

import pytest
from django.utils import timezone, translation

from game import coaching
from game.models import Assessment, Game
from game.review.recordings import recording_of
from storage import jobs
from storage.models import Job
from tests.support.deals import ORDINARY, ORDINARY_LINE, WINNABLE, greedy_line
from tests.support.jobs import do_jobs
from tests.support.markup import text_of
from tests.support.visitors import Visitor, deal_daily, play

DAY = "2026-06-10"
# What taking any pair on sight comes to, and at which step.
MISTAKE, BAD_LUCK, BOTH = (WINNABLE[number]["deal"] for number in (31, 29, 12))
FATAL_MISTAKE, FATAL_GUESS = 46, 16


def lose(visitor, deal, *more):
    game = visitor.game_at(f"/play/?deal={deal}")
    play(game, *greedy_line(deal), *(more or ["give-up"]))
    return game


def assess(game):
    game.refresh_from_db()
    coaching.request_assessment(game)
    do_jobs("assess")
    return game


def reviewed(visitor, game, query=""):
    return visitor.page(f"{assess(game).get_absolute_url()}review/{query}")


def opening(page):
    step, grade = re.search(r'data-step="(\d+)"[^>]* data-grade="([\w-]+)"', page).groups()
    return int(step), grade


def slots(page, mark):
    return set(re.findall(rf'data-slot="(\w+)"[^>]* data-{mark}', page))


def stranded(page):
    return re.findall(r'data-stranded><span class="card" data-card="(\w+)"', page)


def test_a_mistake_shows_the_better_move_both_chances_and_a_reason(guest):
    page = reviewed(guest, lose(guest, MISTAKE))
    assert opening(page) == (FATAL_MISTAKE, "mistake")
    assert slots(page, "wrong") == set(greedy_line(MISTAKE)[FATAL_MISTAKE].split("+"))
    assert slots(page, "lesson") - slots(page, "wrong")
    own, better = map(int, re.findall(r'data-chance="(\d+)"', page))
    assert (own, better) == (11, 35)
    assert re.search(
        r"lost the game\. There was only one \w+ to spare, and the \w+ in row \d", page
    )
    assert ("and the queen in row 5 needed it" in text_of(page), stranded(page)) == (True, ["QD"])


def test_bad_luck_is_not_called_a_mistake(guest):
    page = reviewed(guest, lose(guest, BAD_LUCK))
    assert opening(page) == (FATAL_GUESS, "bad-luck")
    assert ("No move looked clearly better" in text_of(page), stranded(page)) == (True, [])
    assert not re.search("Better:|[Mm]istake\\b", text_of(page))
    assert int(re.search(r'data-skill="100" data-luck="(\d+)"', page)[1]) < 25


def test_a_review_opens_on_a_mistake_rather_than_on_bad_luck_and_leads_on_to_that(guest):
    page = reviewed(guest, lose(guest, BOTH))
    assert (opening(page)[1], "You got away with" in page) == ("mistake", True)
    assert "Bad luck" in text_of(re.search(r'<button id="to-mistake".*</button>', page)[0])


def test_every_kind_of_step_in_a_game_with_undos_and_hints_has_its_caption(guest):
    game = guest.game_at(f"/play/?deal={MISTAKE}")
    line = greedy_line(MISTAKE)[: FATAL_MISTAKE + 1]
    play(game, *line, "undo", "redo", "hint", "rewind", line[-1], "restart", "give-up")
    marks = coaching.marks_of(assess(game).current_assessment)
    # One step of each kind: a draw or a recycle, a king or a pair, with or without the waste.
    kinds = {
        (re.sub(r"\d", "", move), step in marks and marks[step].grade): step
        for step, move in enumerate(line)
    }
    for step in {0, *kinds.values(), *range(len(line), len(line) + 6)}:
        for language in ("da", "en"):
            page = guest.get(
                f"{game.get_absolute_url()}review/?step={step}",
                headers={"accept-language": language, "hx-request": "true"},
            ).text
            said = text_of(re.search(r'<div id="caption".*?</div>', page, re.DOTALL)[0])
            assert (said[-1], "%(" in said) == (".", False)


@pytest.mark.parametrize(
    ("number", "words", "marked"),
    [
        (40, "You hadn’t seen all the tens, .* Look through the rest of the stock first", []),
        (12, "It left the 6 of diamonds without a partner", ["6D"]),
    ],
)
def test_a_buried_card_is_marked_only_where_the_words_point_to_it(guest, number, words, marked):
    game = assess(lose(guest, WINNABLE[number]["deal"]))
    page = reviewed(guest, game, f"?step={recording_of(game).losing_step}")
    assert re.search(words, text_of(page))
    assert stranded(page) == marked


def test_an_earlier_coachs_grades_are_never_shown_and_opening_the_game_renews_them(guest):
    opened, other = lose(guest, BAD_LUCK), lose(guest, BAD_LUCK)
    for game in opened, other:
        Assessment.objects.create(game=game, skill=40, luck=9, marks=[{"gone": 1}], version=1)
    pages = [f"{opened.get_absolute_url()}{page}" for page in ("review/", "skill/")]
    assert not any(re.search("data-skill|data-grade", guest.page(path)) for path in pages)
    do_jobs("assess")
    assert all('data-skill="100"' in guest.page(path) for path in pages)
    exported = [each["assessment"] for each in guest.download()["games"]]
    assert [(each["skill"], each["is_current"]) for each in exported] == [(100, True), (40, False)]
    assert 'data-skill-trend="100"' in guest.page("/me/")
    guest.get("/me/skill/")
    do_jobs("assess")
    assert Assessment.objects.get(game=other).is_current


def test_my_page_has_the_latest_games_assessed_once_unfolded_and_no_replay_shows_it(guest, clock):
    deal_daily(DAY, ORDINARY)
    game = guest.start(DAY)
    clock.shift(90)
    play(game, *ORDINARY_LINE)
    in_view, folded_away = guest.page("/me/").split('<details id="more-figures">')
    assert ("/me/skill/" in in_view, 'hx-get="/me/skill/"' in folded_away) == (False, True)
    assert not Job.objects.filter(task="assess").exists()
    guest.get("/me/skill/")
    do_jobs("assess")
    assert "/me/skill/" not in guest.page("/me/")
    stored = Assessment.objects.get(game=game)
    assert f'data-skill-trend="{stored.skill}"' in guest.page("/me/")
    clock.shift(2 * 86_400)
    page = Visitor().page(f"/leaderboard/{DAY}/replay/{game.attempt.pk}/")
    assert not re.search('data-skill|to-analysis|class="dots', page)


def test_a_free_game_is_assessed_only_when_it_is_looked_at_and_only_once(guest):
    path = f"{lose(guest, BAD_LUCK).get_absolute_url()}skill/"
    assert not Job.objects.filter(task="assess").exists()
    assert all("Working out your skill" in guest.page(path) for _ in range(2))
    assert Job.objects.filter(task="assess").count() == 1
    do_jobs()
    assert ('data-skill="100"' in guest.page(path), Job.objects.exists()) == (True, False)


def test_anothers_review_goes_ahead_of_one_players_many(guest, settings):
    settings.LIMITS = {"COACH_QUEUE": 2}
    other = Visitor()

    def ask(visitor):
        game = visitor.game_at(f"/play/?deal={ORDINARY}")
        play(game, "give-up")
        visitor.page(f"{game.get_absolute_url()}review/")
        return game

    *_, refused = (ask(guest) for _ in range(3))
    assert "very busy" in guest.page(f"{refused.get_absolute_url()}skill/")
    own = ask(other)
    assert own.key in [jobs.claim([jobs.Queue.COACH]).argument for _ in range(2)]


def test_a_game_that_is_deleted_while_it_is_assessed_leaves_nothing(guest):
    game = lose(guest, BAD_LUCK)
    guest.page(f"{game.get_absolute_url()}skill/")
    task = jobs.TASKS["assess"]
    report = task.work(game.key)
    Game.objects.all().delete()
    task.store(game.key, report)
    do_jobs()
    assert (Assessment.objects.count(), Job.objects.count()) == (0, 0)


def test_an_assessment_follows_a_log_in_is_exported_and_goes_with_deletion(guest):
    account = Visitor()
    account.sign_up("Søren")
    game = lose(guest, BAD_LUCK)
    guest.page(f"{game.get_absolute_url()}skill/")
    guest.log_in("Søren")
    do_jobs()
    assert 'data-skill-trend="100"' in account.page("/me/")
    (exported,) = account.download()["games"]
    assert exported["assessment"]["marks"][0]["grade"] == "bad-luck"
    Game.objects.get().player.delete()
    assert not Assessment.objects.exists()


def test_the_trend_is_the_average_of_the_last_ten_ordinary_games(guest):
    game = play(guest.game_at(f"/play/?deal={ORDINARY}"), "give-up").game
    ended = {"player": game.player, "mode": game.mode, "deal": game.deal, "outcome": game.outcome}
    Game.objects.all().delete()
    for skill in [0, 0, *[50] * 9, 100, None]:
        game = Game.objects.create(**ended, ended_at=timezone.now())
        Assessment.objects.create(game=game, skill=skill, luck=50)
    assert 'data-skill-trend="55"' in guest.page("/me/")
    Game.objects.filter(assessment__skill=100).update(is_open=True)
    assert 'data-skill-trend="45"' in guest.page("/me/")


@pytest.mark.parametrize(
    ("deal", "language", "line"),
    [
        (MISTAKE, "en", r"It was a mistake to remove the .+\. There was only one "),
        (MISTAKE, "da", r"Det var en fejl at fjerne .+\. Der var kun é[nt] "),
        (BAD_LUCK, "en", "Just bad luck: "),
    ],
)
def test_a_rewind_is_explained(guest, deal, language, line):
    game = lose(guest, deal, "hint", "rewind")
    with translation.override(language):
        assert re.match(line, coaching.explain_rewind(game))


def test_playing_on_from_a_result_says_what_went_wrong(guest):
    game = lose(guest, BAD_LUCK)
    assert "Just bad luck" in guest.post(f"{game.get_absolute_url()}play-on/", follow=True).text
