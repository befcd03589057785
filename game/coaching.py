"""The coach: the job that assesses a finished game, and what it says in the active language."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from game.dealing import solver_pools
from game.engine import story
from game.engine.cards import KING, PAIR_TOTAL
from game.engine.moves import WASTE, Action, Command, Removal, Turn, removal
from game.engine.position import Position
from game.engine.pyramid import ROW_OF
from game.engine.view import View
from game.models import Assessment, Game
from game.play import log
from game.rendering import words
from game.solver.chances import WAIT
from game.solver.coach import VERSION, Grade, Mark, Report, assess, mark_fatal
from game.solver.hints import throws_away_the_win
from game.solver.knowledge import Knowledge, Places
from game.solver.mistakes import Cause, Why, why
from realtime import limits
from realtime.hub import hub
from storage import jobs


class Assess(jobs.Task):
    name = "assess"
    queue = jobs.Queue.COACH

    def work(self, argument: str) -> Report | None:
        if (game := Game.objects.filter(key=argument).first()) is None:
            return None
        return solver_pools.coach_pool.run_from_thread(
            assess, game.first_state(), log.actions(game)
        )

    def store(self, argument: str, result: Report | None) -> None:
        if result and (game := Game.objects.filter(key=argument).first()):
            earlier = Assessment.objects.filter(game=game).first()
            Assessment(
                game=game,
                skill=result.skill,
                luck=result.luck,
                marks=[mark._asdict() for mark in result.marks],
                was_flawless=bool(earlier and (earlier.is_flawless or earlier.was_flawless)),
            ).save()
            hub.publish_from_thread(topic(argument))


def topic(game_key: str) -> str:
    """Announces that the game's assessment is stored."""
    return f"assessed:{game_key}"


def request_assessment(game: Game) -> Assessment | None:
    """A finished game's assessment. If none is current, queues the job and returns None."""
    assessment = Assessment.objects.filter(game=game, version=VERSION).first()
    if assessment is None and not jobs.is_waiting(Assess, game.key):
        own = jobs.waiting_in(Assess.queue).filter(player=game.player_id)
        limits.COACH_QUEUE.check(own.count() + 1)
        limits.SOLVER_JOBS.spend()
        jobs.enqueue(Assess, game.key, game.player_id)
    return assessment


def catch_up(games: Iterable[Game]) -> None:
    """Queues the job for each of these, as far as the limits allow."""
    with suppress(limits.OverLimit):
        for game in games:
            request_assessment(game)


def marks_of(assessment: Assessment | None) -> dict[int, Mark]:
    """The coach's marks, by step."""
    return {
        each["step"]: Mark(**each | {"grade": Grade(each["grade"]), "other": tuple(each["other"])})
        for each in (assessment.marks if assessment else [])
    }


# Each form is translated whole, since Danish inflects by gender: “esset”, but “toeren”.
_NAMES = {
    1: (gettext_lazy("the ace"), gettext_lazy("one ace"), gettext_lazy("aces")),
    2: (gettext_lazy("the two"), gettext_lazy("one two"), gettext_lazy("twos")),
    3: (gettext_lazy("the three"), gettext_lazy("one three"), gettext_lazy("threes")),
    4: (gettext_lazy("the four"), gettext_lazy("one four"), gettext_lazy("fours")),
    5: (gettext_lazy("the five"), gettext_lazy("one five"), gettext_lazy("fives")),
    6: (gettext_lazy("the six"), gettext_lazy("one six"), gettext_lazy("sixes")),
    7: (gettext_lazy("the seven"), gettext_lazy("one seven"), gettext_lazy("sevens")),
    8: (gettext_lazy("the eight"), gettext_lazy("one eight"), gettext_lazy("eights")),
    9: (gettext_lazy("the nine"), gettext_lazy("one nine"), gettext_lazy("nines")),
    10: (gettext_lazy("the ten"), gettext_lazy("one ten"), gettext_lazy("tens")),
    11: (gettext_lazy("the jack"), gettext_lazy("one jack"), gettext_lazy("jacks")),
    12: (gettext_lazy("the queen"), gettext_lazy("one queen"), gettext_lazy("queens")),
}


def on_offer(places: Places, view: View) -> Removal | None:
    """The move that removes these places, or None if the partner is still in the stock."""
    card = view.in_play[places[0]]
    if len(places) == 2 or card.value == KING:
        return Removal(places)
    is_on_top = view.waste_top and view.waste_top.value == card.partner_value
    return removal(WASTE, *places) if is_on_top else None


def advice(places: Places, view: View) -> str:
    if places == WAIT:
        return _("Look through the rest of the stock first.")
    if move := on_offer(places, view):
        return words.action_text(move, view)
    card = words.card_name(view.in_play[places[0]])
    return _("Look in the stock for a partner for the %(card)s.") % {"card": card}


def percent(chance: float, *, is_fatal: bool = False) -> int:
    """Rounding and sampling must not make a certainty of a risk."""
    return 100 if chance == 1 and not is_fatal else min(99, round(100 * chance))


def reason(found: Why) -> str:
    """Says why a move was a mistake, naming only cards that the player had seen."""
    match found.cause:
        case Cause.COVERS_MORE:
            return _("Of two equal cards, remove the one that covers more.")
        case Cause.SAFE_MOVE_FIRST:
            return _("Make the safe moves before you take a risk.")
        case Cause.LAST_SPARE:
            text = _(
                "There was only %(one_partner)s to spare, and %(card)s in row %(row)d needed it."
            )
        case Cause.PAIR_IN_PYRAMID:
            text = _("A pair within the pyramid would have saved %(partner)s for later.")
        case Cause.STOCK_UNSEEN:
            text = _("You hadn’t seen all the %(cards)s, and they could need %(partner)s.")
        case Cause.TOO_FEW_SPARES:
            text = _("That left %(spares)s in the stock for %(in_pyramid)s in the pyramid.")
    card, partner = _NAMES[found.value], _NAMES[PAIR_TOTAL - found.value]
    return text % {
        "card": card[0],
        "cards": card[2],
        "partner": partner[0],
        "one_partner": partner[1],
        "row": ROW_OF[found.place] + 1,
        "spares": _counted(found.spares, PAIR_TOTAL - found.value),
        "in_pyramid": _counted(found.in_pyramid, found.value),
    }


def _counted(count: int, value: int) -> str:
    _the, one, many = _NAMES[value]
    if not count:
        return _("no %(cards)s") % {"cards": many}
    return str(one) if count == 1 else f"{count} {many}"


def losing_move(action: Action | None, view: View) -> str:
    if isinstance(action, Removal):
        return _("Removing the %(cards)s lost the game.") % {"cards": words.names_in(action, view)}
    if action is Turn.DRAW and view.stock_top:
        text = _("Moving the %(card)s to the waste lost the game.")
        return text % {"card": words.card_name(view.stock_top)}
    if action is Turn.RECYCLE:
        return _("Turning the waste over now lost the game.")
    return _("This is where it went wrong.")


def explain_rewind(game: Game) -> str:
    """Explains the move that the latest rewind took back. Blocks on the solver."""
    steps = story.steps(game.first_state(), log.actions(game))
    rewinds = [index for index, step in enumerate(steps) if step.next_action is Command.REWIND]
    if not rewinds:
        return ""
    history = steps[rewinds[-1] + 1].state.history
    lost = history.redone().now
    if not game.rules.has_odds:  # Its search has limits, so the rewind may have gone too far.
        limits.SOLVER_JOBS.spend()
        if not solver_pools.pool.run_from_thread(throws_away_the_win, history.now, lost):
            return ""
    return explain_loss(game, steps, lost)


def explain_loss(game: Game, steps: Sequence[story.Step], lost: Position) -> str:
    """Explains the move that first led to `lost`, naming no hidden card. Blocks on the solver."""
    index = next(index for index, step in enumerate(steps) if step.state.position is lost) - 1
    state, _ms, move = steps[index]
    if not game.rules.has_odds:
        return losing_move(move, View.of(state, 0))
    actions = log.actions(game)  # Empty if the game has been deleted since the steps were read.
    if not (actions and isinstance(move, Removal)):
        return ""
    limits.SOLVER_JOBS.spend()
    mark = solver_pools.pool.run_from_thread(mark_fatal, game.first_state(), actions, index)
    cards = {"cards": words.names_in(move, View.of(state, 0))}
    if mark.grade is Grade.BAD_LUCK:
        text = _(
            "Just bad luck: removing the %(cards)s lost it, but no move looked clearly better."
        )
        return text % cards
    # The better move isn't named: it was better by the seen cards, and may lose this very deal.
    found = why(Knowledge.of(state), move, mark)
    because = reason(found) if found else _("Another move had a better chance.")
    return _("It was a mistake to remove the %(cards)s.") % cards + f" {because}"
