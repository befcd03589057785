"""What a review says and marks on the board at one step."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from game import coaching
from game.engine.cards import Card
from game.engine.moves import SLOT_NAMES, STOCK, Removal, Turn
from game.engine.story import Step
from game.engine.view import View
from game.rendering import words
from game.rendering.board import marks
from game.review.instructions import instruction
from game.review.recordings import Recording
from game.solver.coach import Grade, Mark
from game.solver.knowledge import Knowledge
from game.solver.mistakes import Cause, why
from game.solver.review import Judgement, Mistake


class Caption(NamedTuple):
    text: str  # With a line for what happened, and one for what was better.
    advised: list[str]  # Slots.
    wrong: list[str] = []
    stranded: Card | None = None
    grade: Grade | None = None
    # In percent: of the move that was played, and of the better one.
    chance: int | None = None
    better_chance: int | None = None


def caption(recording: Recording, index: int, view: View) -> Caption:
    step, judgement = recording.steps[index], recording.judgements[index]
    move, mark = step.next_action, recording.marks.get(index)
    played = marks(move) if isinstance(move, Removal | Turn) else []
    if move is Turn.DRAW and view.stock_top:
        played = [*played, SLOT_NAMES[STOCK]]  # The card that the words name.
    if recording.is_solution and isinstance(move, Removal | Turn):
        found = Caption(instruction(step.state.position, move), played)
    elif mark and mark.grade is Grade.MISTAKE:
        found = _of_mistake(step, judgement, mark, view)._replace(wrong=played)
    elif judgement.mistake:
        found = _with_hindsight(step, judgement.mistake, mark, view)._replace(wrong=played)
    elif mark:
        found = Caption(_of_good_choice(step, mark, view), played)
    else:
        found = Caption(_narration(recording, index, view), played)
    if mark is None:
        return found
    chance = coaching.percent(mark.chance, is_fatal=judgement.mistake is not None)
    return found._replace(grade=mark.grade, chance=chance)


def _of_mistake(step: Step, judgement: Judgement, mark: Mark, view: View) -> Caption:
    move = step.next_action
    assert isinstance(move, Removal)
    assert mark.other_chance is not None
    if judgement.mistake:
        outcome = _("Removing the %(cards)s lost the game.")
    elif judgement.can_win:
        outcome = _("You got away with removing the %(cards)s.")
    else:
        outcome = _("The game was lost already when you removed the %(cards)s.")
    reason, stranded = _reason(step, judgement, mark)
    advice = _("Better: %(move)s") % {"move": coaching.advice(mark.other, view)}
    said = [
        [outcome % {"cards": words.names_in(move, view)}, reason],
        [advice, _("In this deal, the better move happens to lose.") if mark.other_loses else ""],
    ]
    better = coaching.on_offer(mark.other, view) if mark.other else None
    return Caption(
        "\n".join(" ".join(filter(None, line)) for line in said),
        marks(better) if better else ["stock", *(SLOT_NAMES[place] for place in mark.other)],
        stranded=stranded,
        better_chance=coaching.percent(mark.other_chance, is_fatal=mark.other_loses),
    )


def _reason(step: Step, judgement: Judgement, mark: Mark) -> tuple[str, Card | None]:
    """Why it was a mistake, and the card that those words point to."""
    assert isinstance(step.next_action, Removal)
    if found := why(Knowledge.of(step.state), step.next_action, mark):
        needy = step.state.position.pyramid[found.place]
        return coaching.reason(found), needy if found.cause is Cause.LAST_SPARE else None
    stranded = judgement.mistake.stranded if judgement.mistake else None
    return _left_alone(stranded), stranded


def _with_hindsight(step: Step, mistake: Mistake, bad_luck: Mark | None, view: View) -> Caption:
    """Captions a losing move with all cards known, and blames it unless it was bad luck."""
    said = [coaching.losing_move(step.next_action, view)]
    if mistake.stranded:
        said.append(_left_alone(mistake.stranded))
    way_out = _("No move looked clearly better. In hindsight: %(move)s")
    advice = way_out if bad_luck else _("Better: %(move)s")
    advice %= {"move": words.action_text(mistake.better, view)}
    return Caption(f"{' '.join(said)}\n{advice}", marks(mistake.better), stranded=mistake.stranded)


def _left_alone(card: Card | None) -> str:
    text = _("It left the %(card)s without a partner.")
    return text % {"card": words.card_name(card)} if card else ""


def _of_good_choice(step: Step, mark: Mark, view: View) -> str:
    assert step.next_action
    played = words.action_text(step.next_action, view)
    trap = coaching.on_offer(mark.other, view) if mark.other else None
    if trap is None or mark.other_chance is None:
        return f"{played}\n" + _("It was a risk, but no move was clearly better.")
    avoided = _("Removing the %(cards)s would have had only %(chance)d%%.")
    facts = {"cards": words.names_in(trap, view), "chance": coaching.percent(mark.other_chance)}
    return f"{played}\n{avoided % facts}"


def _narration(recording: Recording, index: int, view: View) -> str:
    step, judgement = recording.steps[index], recording.judgements[index]
    is_won = step.state.position.is_won
    if recording.is_too_hard and not is_won and (not index or step.next_action is None):
        return _("It is too hard for our solver to say where this game could be won.")
    if recording.was_hopeless and not index:
        return _("This deal could never be won.")
    if step.next_action is not None:
        return _("Next: %(move)s") % {"move": words.action_text(step.next_action, view)}
    if is_won:
        return _("The pyramid is empty.")
    if judgement.can_win and recording.mistakes:
        return _("It could still be won from here.")
    if judgement.can_win:
        return _("Nothing had gone wrong: it could still be won from here.")
    return _("The game ended here.")
