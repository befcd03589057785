"""A game's marks, skill and luck, worked out by a job and stored once."""

from game.dealing import solver_pools
from game.models import Assessment, Game
from game.play import log
from game.solver.coach import Grade, Mark, Report, assess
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
            marks = [mark._asdict() for mark in result.marks]
            assessment = Assessment(game=game, skill=result.skill, luck=result.luck, marks=marks)
            Assessment.objects.bulk_create([assessment], ignore_conflicts=True)
            hub.publish_from_thread(topic(argument))


def topic(game_key: str) -> str:
    """Announces that the game's assessment is stored."""
    return f"assessed:{game_key}"


def schedule(game: Game) -> None:
    """For a game that is assessed unasked, as it ends. Nobody has more than one a day."""
    jobs.enqueue(Assess, game.key, game.player_id, turn=0)


def stored(game: Game) -> Assessment | None:
    return Assessment.objects.filter(game=game).first()


def request(game: Game) -> Assessment | None:
    """Of a game that has ended. Never waits: None means that it is on its way."""
    if (assessment := stored(game)) is None and not jobs.is_waiting(Assess, game.key):
        own = jobs.waiting_in(Assess.queue).filter(player=game.player_id)
        limits.COACH_QUEUE.check(own.count() + 1)
        limits.SOLVER_JOBS.spend()
        jobs.enqueue(Assess, game.key, game.player_id)
    return assessment


def marks_of(assessment: Assessment | None) -> dict[int, Mark]:
    """By step."""
    return {
        each["step"]: Mark(**each | {"grade": Grade(each["grade"]), "other": tuple(each["other"])})
        for each in (assessment.marks if assessment else [])
    }
