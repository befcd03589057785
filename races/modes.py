"""A race's side of the game's hooks."""

from django.db.models import Q
from django.template.loader import render_to_string

from game.engine.deal import Deal
from game.engine.state import GameState
from game.engine.view import View
from game.models import Game, Outcome
from game.play.game_clock import GameClock
from game.play.modes import RECORDINGS, Mode
from game.unranked import free_play
from races.lobby import rooms
from races.models import MODE
from races.play import progress, rounds, stakes
from realtime.clock import to_ms
from realtime.hub import hub


class RaceMode(Mode):
    name = MODE
    result_template = "races/outcome.html"
    menu_template = "races/menu.html"

    def home(self, game: Game) -> str:
        race = game.racers.get(is_ghost=False).race
        return (rooms.to_return_to(race, game.player) or race).get_absolute_url()

    def note_dealt(self, game: Game) -> None:
        stakes.note_dealt(game)

    def announce_move(self, game: Game, state: GameState) -> None:
        hub.publish(progress.topic(game.pk), [game.pk, *progress.Progress.of(state)])

    def record_ending(self, game: Game, view: View) -> None:
        is_real_win = game.outcome == Outcome.WON and game.had_human_pace(view.score)
        game.racers.update(cards_left=view.left.bit_count(), may_be_ghost=is_real_win)
        if game.outcome == Outcome.TIME_UP:
            return  # `rounds.call_time` settles once for the whole field, while moves wait.
        for racer in game.racers.select_related("race"):
            rounds.settle(racer.race)
            rooms.announce_race(racer.race)

    def announce_ending(self, game: Game) -> None:
        hub.publish(progress.topic(game.pk))

    def may_review(self, game: Game) -> bool:
        """A review can show a card that its player never turned."""
        return self.may_reveal(game)

    def may_reveal(self, game: Game) -> bool:
        return game.racers.filter(race__is_over=True).exists()

    def recordings(self, deals: Q) -> list[Game]:
        wins = Game.objects.filter(deals, racers__may_be_ghost=True, racers__race__is_over=True)
        return list(wins.order_by("-racers__pk")[:RECORDINGS])

    def continuation(self, game: Game) -> Game:
        return free_play.new_game(game.player, Deal.parse(game.deal), free_play.CONTINUED_MODE)

    def topics(self, game: Game) -> list[str]:
        return [] if game.outcome else [stakes.topic(game.pk)]

    def remark(self, game: Game) -> str:
        assert game.deadline
        race = game.racers.select_related("race").get(is_ghost=False).race
        context = {
            "ms_left": max(0, to_ms(game.deadline) - GameClock(game).now_ms()),
            "is_rated": race.is_rated,
            "unrated_for": race.unrated_for,
            "is_round": race.round_number > 0,
        }
        return render_to_string("races/time_left.html", context).strip()
