"""Steps of the journey, found by what they are and played inside the test's process."""

import re

from game.engine.moves import parse_move
from game.play.modes import MODES
from journey.models import StepResult
from journey.steps import Kind, Measure, steps
from players.models import Player
from players.visitors import Visitor
from tests.support.visitors import play

STEPS = steps()
PUZZLES = [step for step in STEPS.values() if step.kind is Kind.PUZZLE]
DEALS = [step for step in STEPS.values() if step.kind is not Kind.PUZZLE]
FACE_DOWN_PUZZLE = next(step for step in PUZZLES if not step.is_open)


def first_with(measure: Measure):
    return next(step for step in DEALS if step.goal.measure is measure)


def stuck_line(number):
    """A puzzle's tempting move, and then whatever is on offer."""
    line = [parse_move(STEPS[number].tempting)]
    position = STEPS[number].first_state().position.after(line[0])
    while not position.is_stuck:
        line.append(position.legal_moves()[0])
        position = position.after(line[-1])
    return [str(move) for move in line]


def reach(player, number, stars=1):
    """As if every step before that one had been won."""
    results = (StepResult(player=player, step=each, stars=stars) for each in range(1, number))
    StepResult.objects.bulk_create(results, ignore_conflicts=True)


def _visitor_in(browser):
    account = Player.objects.filter(pk=browser.session.get("_auth_user_id")).first()
    return Visitor(account, browser.cookies["guest"].value)


def player_in(browser):
    return _visitor_in(browser).stored_player()


def open_step(browser, number):
    """As its page's socket does, after opening the way there."""
    reach(player_in(browser), number)
    return MODES["step"].open(_visitor_in(browser), {"step": str(number)})


def win_step(browser, number, *before):
    return play(open_step(browser, number), *before, *STEPS[number].line.split())


def stars_on(page):
    """By step, as a map has them."""
    found = re.findall(r'data-step="(\d+)" data-stars="(\d)"', page)
    return {int(step): int(stars) for step, stars in found}
