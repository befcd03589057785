from itertools import islice
from random import Random

import pytest

from bench import grades
from game.engine.cards import PACK
from game.engine.moves import parse_action, parse_move
from game.engine.position import Position
from game.engine.state import GameState, Way
from game.engine.story import steps
from game.solver import coach
from game.solver.chances import WAIT, Chances
from game.solver.coach import Grade, Mark, assess
from game.solver.knowledge import Knowledge
from game.solver.mistakes import Cause, Why, why
from tests.support import styles
from tests.support.deals import WINNABLE, dealt, drawn, greedy_line


def endgame(pyramid, waste, stock=""):
    """Every other card has gone, so what lies face down follows from the rest of the pack."""
    position = drawn(pyramid, stock, waste)
    in_game = f"{pyramid} {waste} {stock}".split()
    gone = tuple(card for card in PACK if str(card) not in in_game)
    start = Position(position.pyramid, position.left, position.stock, position.waste, gone)
    return GameState.begin(start)


def report(start, *line):
    return assess(start, [(parse_action(word), 0) for word in line])


def hiding(apex, left, right):
    """Only one six can have the spare seven, and the other needs a hidden one that it can meet."""
    return endgame(f"{apex}  {left} {right}  6C . 6D", "7D")


SEVEN_LEFT, SEVEN_RIGHT = hiding("KS", "7C", "KH"), hiding("KS", "KH", "7C")
# The seven must lie at the apex or under the left six, so that one has to go first.
PLAIN = endgame("KS  7C 6D  6C . .", "7D")


def test_a_guess_is_good_or_bad_luck_and_costs_no_skill_either_way():
    lucky, unlucky = report(SEVEN_LEFT, "w+p3"), report(SEVEN_RIGHT, "w+p3")
    assert lucky == (100, 75, [Mark(0, Grade.GOOD, 1 / 3)])
    assert unlucky == (100, 25, [Mark(0, Grade.BAD_LUCK, 1 / 3)])


def test_a_move_that_the_seen_cards_warned_against_is_a_mistake_and_no_bad_luck():
    skill, luck, (found,) = report(PLAIN, "w+p2")
    assert (skill, luck, found[:5]) == (0, 50, (0, Grade.MISTAKE, 0, (3,), 0.5))


@pytest.mark.parametrize("search", [coach.exact_chances, lambda _knowledge: None])
def test_a_risk_is_a_mistake_only_if_waiting_wins_more_often(monkeypatch, search):
    monkeypatch.setattr(coach, "exact_chances", search)
    # The king is safe to remove, but turns nothing up.
    unavoidable = endgame("KS  7C KH  6C KD 6D", "7D")
    assert report(unavoidable, "w+p3") == (100, 75, [Mark(0, Grade.GOOD, 1 / 3)])
    # The rest of the stock would have shown whether the card could be spared.
    line = greedy_line(WINNABLE[40]["deal"])[:35]
    start = GameState.begin(dealt(WINNABLE[40]["deal"]))
    hasty = coach.mark_fatal(start, [(parse_action(word), 0) for word in line], 34)
    assert (hasty.grade, hasty.other) == (Grade.MISTAKE, WAIT)


def test_mistakes_agree_with_an_exact_search_that_shares_no_code_with_the_coach():
    found = list(islice(grades.cases(Random(1), most_hidden=7), 24))
    figures = {each.key: each for each in grades.figures_of(found)}
    assert [key for key, figure in figures.items() if figure.is_missed] == []
    assert min(figures[key].measured for key in ("as_good", "far_worse", "stock_unseen")) >= 5


@pytest.mark.parametrize(
    ("deal", "skill", "luck", "chances"),
    [
        (1, 100, 65, {14: 0.425, 29: 0.5812, 34: 0.7657}),
        (3, 64, 83, {12: 0.365, 22: 0.4792, 27: 0.41, 31: 0.3616}),
    ],
)
def test_grades_change_only_with_the_version(deal, skill, luck, chances):
    start = dealt(WINNABLE[deal]["deal"])
    found = assess(GameState.begin(start), [(move, 0) for move in styles.greedy(start)])
    assert (coach.VERSION, found.skill, found.luck) == (2, skill, luck)
    assert {mark.step: mark.chance for mark in found.marks} == pytest.approx(chances, abs=1e-4)


def test_passing_a_trap_is_good():
    assert report(PLAIN, "w+p3").marks == [Mark(0, Grade.GOOD, 0.5, (2,), 0)]


def test_leaving_a_pair_alone_is_a_choice_but_only_the_first_time():
    marks = report(PLAIN, "recycle", "draw", "recycle").marks
    assert [(mark.step, mark.grade) for mark in marks] == [(0, Grade.GOOD)]


def test_a_game_without_a_real_choice_has_no_figures():
    assert report(endgame("KS  6C 7C", ""), "p1+p2", "p0") == (None, None, [])


def test_a_card_glimpsed_before_an_undo_turns_the_same_guess_into_a_mistake():
    marks = report(SEVEN_RIGHT, "w+p3", "undo", "w+p3").marks
    assert [mark.grade for mark in marks] == [Grade.BAD_LUCK, Grade.MISTAKE]


def test_undoing_the_right_move_does_not_make_the_wrong_one_bad_luck():
    assert report(PLAIN, "w+p3", "undo", "w+p2").marks[-1].grade is Grade.MISTAKE


def test_heeding_a_warning_against_the_odds_is_no_mistake():
    start = dealt(WINNABLE[26]["deal"])
    line = [*greedy_line(WINNABLE[26]["deal"])[:46], "w+p20"]
    ordinary = report(GameState.begin(start), *line).marks[-1]
    relaxed = report(GameState.begin(start, way=Way(is_relaxed=True)), *line).marks[-1]
    assert (ordinary.grade, ordinary.other_loses) == (Grade.MISTAKE, True)
    assert (relaxed.step, relaxed.grade) == (46, Grade.GOOD)


def test_following_a_hint_earns_neither_skill_nor_luck():
    assert report(SEVEN_LEFT, "hint:w+p3", "w+p3") == (None, None, [])


def test_only_so_many_choices_are_graded(monkeypatch):
    monkeypatch.setattr(coach, "MOST_CHOICES", 3)
    assert len(report(PLAIN, *["w+p2", "undo"] * 9).marks) == 3


@pytest.mark.parametrize("seed", range(3, 5))
def test_a_grade_does_not_depend_on_where_the_unseen_cards_lie(seed):
    chance, start = Random(seed), dealt(WINNABLE[seed]["deal"])
    log = [(move, 0) for move in styles.careless(start, chance)[:30]]
    seen = steps(GameState.begin(start), log)[-1].state.seen
    unseen = [card for card in PACK if card not in seen]
    swap = dict(zip(unseen, chance.sample(unseen, len(unseen)), strict=True))
    pyramid, stock = (tuple(swap.get(c, c) for c in each) for each in (start.pyramid, start.stock))

    def mistakes(position):
        marks = assess(GameState.begin(position), log).marks
        return [mark._replace(other_loses=None) for mark in marks if mark.grade is Grade.MISTAKE]

    assert mistakes(start) == mistakes(Position(pyramid, start.left, stock)) != []


@pytest.mark.parametrize(
    ("start", "move", "better", "reason"),
    [
        (PLAIN, "w+p2", (3,), Why(Cause.LAST_SPARE, 6, place=3)),
        (endgame("6D  6C 7C", "7D"), "w+p1", (1, 2), Why(Cause.PAIR_IN_PYRAMID, 6)),
        (endgame("6H  7C 6D  6C . .", "7H 7D"), "w+p2", (3,), Why(Cause.COVERS_MORE)),
        (
            endgame("6H  6D 7C  6C . KS", "7H 7D"),
            "w+p3",
            (5,),
            Why(Cause.TOO_FEW_SPARES, 6, 0, 2, 1),
        ),
        (endgame("6H  6C KS", "7D", "7H"), "w+p1", (2,), Why(Cause.STOCK_UNSEEN, 6)),
        (endgame("KH  6C KS", "7D"), "w+p1", (2,), Why(Cause.SAFE_MOVE_FIRST)),
    ],
)
def test_a_reason_comes_from_the_seen_cards(start, move, better, reason):
    mistake = Mark(0, Grade.MISTAKE, 0.5, better, 1)
    assert why(Knowledge.of(start), parse_move(move), mistake) == reason


def test_in_an_open_pyramid_no_reason_speaks_of_unseen_cards():
    start = endgame("6H  6C KS", "7D", "6D 7H")
    knowledge = Knowledge.of(start._replace(seen=start.seen | set(start.position.pyramid[:3])))
    assert why(knowledge, parse_move("w+p1"), Mark(0, Grade.MISTAKE, 0, (2,), 1)) is None


@pytest.mark.parametrize(
    ("is_sampled", "ahead", "behind", "is_clear"),
    [(False, 30, 20, True), (False, 29, 20, False), (True, 30, 20, False), (True, 40, 5, True)],
)
def test_a_lead_that_is_small_or_within_sampling_error_is_not_clear(
    is_sampled, ahead, behind, is_clear
):
    wins = {(1,): (1 << ahead) - 1, (2,): (1 << behind) - 1 << ahead}
    chances = Chances({(1,): ahead / 200, (2,): behind / 200}, 200 * is_sampled, wins)
    assert chances.is_clearly_better((1,), (2,)) == is_clear
