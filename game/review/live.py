"""Par, skill and solutions: each is worked out by a job, and pushed to the page that waits."""

from django.template.loader import render_to_string

from game import coaching
from game.dealing import solutions
from game.engine.rules import Rules
from game.models import Game
from game.review import views
from players.sockets import LiveSocket
from realtime.live import Drawing, Regions, after

# A refused job is asked for again soon. So, later, is one that vanished with its player.
AFTER_REFUSAL_S, AFTER_SILENCE_S = 1, 10


class JobSocket(LiveSocket):
    """Asks for a job's result, and closes once it has sent it."""

    def answer(self, regions: Regions, topic: str, result: object, refusal: str) -> Drawing:
        if result:
            return Drawing({self: regions}, dismissed=[self])
        until = after(AFTER_REFUSAL_S if refusal else AFTER_SILENCE_S)
        return Drawing({self: regions}, [topic], until)

    def own_game(self) -> Game | None:
        game = self.player.games.filter(key=self.route["key"]).first() if self.player else None
        return game if game and views.may_review(game) else None


class ParSocket(JobSocket):
    def draw(self) -> Drawing:
        if (game := self.own_game()) is None:
            return Drawing(dismissed=[self])
        solution, refusal = views.solution_of(game.deal, game.rules, game.player_id)
        context = views.par_context(game, solution) | {"refusal": refusal}
        regions: Regions = {"game-par": render_to_string("game/par.html", context)}
        return self.answer(regions, solutions.topic(game.deal, game.rules), solution, refusal)


class SkillSocket(JobSocket):
    def draw(self) -> Drawing:
        if (game := self.own_game()) is None or not game.rules.has_odds:
            return Drawing(dismissed=[self])
        context = views.skill_context(game)
        regions: Regions = {"game-skill": render_to_string("game/skill.html", context)}
        topic = coaching.topic(game.key)
        return self.answer(regions, topic, context["assessment"], context["refusal"])


class SolutionSocket(JobSocket):
    """Its page reloads when it closes."""

    def draw(self) -> Drawing:
        if not (wanted := self.deal()):
            return Drawing(dismissed=[self])
        deal, rules = wanted
        solution, refusal = views.solution_of(deal, rules, self.player_id)
        html = render_to_string("game/snippets.html#solving", {"refusal": refusal})
        return self.answer({"solving": html}, solutions.topic(deal, rules), solution, refusal)

    def deal(self) -> tuple[str, Rules] | None:
        game = self.own_game()
        return (game.deal, game.rules) if game and views.may_see_solution(game) else None
