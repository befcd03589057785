"""A game or a solution, with what the solver and the coach say about each step."""

from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from game.computers import first_state
from game.dealing import solver_pools
from game.engine import story
from game.engine.deal import Deal
from game.engine.moves import Action, Removal, Turn, parse_action
from game.models import Game, Solution
from game.play import log
from game.solver.coach import Grade, Mark
from game.solver.par import TooHard
from game.solver.review import Judgement, judge
from realtime import limits


class Recording(NamedTuple):
    deal: str
    steps: list[story.Step]
    judgements: list[Judgement]
    marks: dict[int, Mark] = {}  # By step. Only a game's owner is given them.
    is_solution: bool = False
    is_too_hard: bool = False  # Then the judgements blame no move, and must not be shown.

    def step_asked_for(self, text: str | None, otherwise: int = 0) -> int:
        is_number = text is not None and text.isdecimal() and len(text) < 10
        return min(int(text or 0), len(self.steps) - 1) if is_number else otherwise

    @property
    def last_winnable(self) -> int:
        return max((index for index, each in enumerate(self.judgements) if each.can_win), default=0)

    @property
    def mistakes(self) -> list[int]:
        """The steps that lost the game, whether or not the player could have known."""
        return [index for index, each in enumerate(self.judgements) if each.mistake]

    @property
    def losing_step(self) -> int:
        """The last move that lost the game, even if it was taken back. Without one, the end."""
        moves = [n for n in self.mistakes if isinstance(self.steps[n].next_action, Removal | Turn)]
        return max(moves, default=self.last_winnable)

    def graded(self, grade: Grade) -> list[int]:
        return [step for step, mark in self.marks.items() if mark.grade is grade]

    @property
    def stops(self) -> list[int]:
        """The steps where playback stops: the losing moves and the coach's mistakes."""
        return sorted({*self.mistakes, *self.graded(Grade.MISTAKE)})

    @property
    def most_instructive(self) -> int:
        """The mistake that lost the game, or else the costliest, or else where it was lost."""
        is_won = self.steps[-1].state.position.is_won
        decisive = min(self.mistakes, default=0) if is_won else self.losing_step

        def weight(step: int) -> tuple[bool, bool, float]:
            return step == decisive and not is_won, step in self.mistakes, -self.marks[step].kept

        mattered = [step for step in self.graded(Grade.MISTAKE) if self.judgements[step].can_win]
        return max(mattered, key=weight, default=decisive)

    @property
    def was_hopeless(self) -> bool:
        return not self.judgements[0].can_win


# Someone who watches asks for each step in turn. The size is in steps, of about 1 kB each, and the
# sets of seen cards weigh as much as 100 of them.
_kept: LRUCache[object, Recording] = LRUCache(25_000, lambda each: len(each.steps) + 100)
_lock = Lock()


@cached(_kept, key=lambda game: (game.key, game.ended_at), lock=_lock)
def recording_of(game: Game) -> Recording:
    """Judges a finished game. Blocks on the solver."""
    return _judged(game.deal, story.steps(game.first_state(), log.actions(game)))


@cached(_kept, lock=_lock)
def recording_of_computer(deal: str, actions: tuple[tuple[Action, int], ...]) -> Recording:
    return _judged(deal, story.steps(first_state(Deal.parse(deal)), actions))


def _judged(deal: str, steps: list[story.Step]) -> Recording:
    limits.SOLVER_JOBS.spend()
    positions = [step.state.position for step in steps]
    try:
        return Recording(deal, steps, solver_pools.pool.run_from_thread(judge, positions))
    except TooHard:
        return Recording(deal, steps, [Judgement(True, None)] * len(steps), is_too_hard=True)


def recording_of_solution(solution: Solution) -> Recording:
    moves = [(parse_action(word), 0) for word in solution.line.split()]
    steps = story.steps(Game(deal=solution.deal, rules=solution.rules).first_state(), moves)
    return Recording(solution.deal, steps, [Judgement(True, None)] * len(steps), is_solution=True)
