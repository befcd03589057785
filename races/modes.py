"""A race as a game mode."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from game.engine.state import GameState
from game.engine.view import View
from game.models import Game, Outcome
from game.play.modes import Display, Mode, Panel
from game.play.session import GameClock
from races import rooms
from races.models import MODE
from races.play import progress, rounds, stakes
from realtime.hub import hub
from storage.clock import to_ms


class RaceDisplay(Display):
    remark_template = "races/snippets.html#time_left"
    result_template = "races/snippets.html#outcome"
    menu_template = "races/menu.html"

    def page(self, request: HttpRequest, game: Game) -> HttpResponse:
        race = game.racers.get(is_ghost=False).race
        return redirect(rooms.to_return_to(race.room, game.player) or race)

    def panel(self, game: Game) -> Panel:
        if game.outcome:
            return Panel()
        return Panel(partial(_time_left, game), [stakes.topic(game.pk)])

    def announce(self, game: Game, state: GameState) -> None:
        if state.has_ended:
            hub.publish(progress.topic(game.pk))
        hub.publish(progress.topic(game.pk), [game.pk, *progress.RacerProgress.of(state)])


class RaceMode(Mode):
    name = MODE
    display = RaceDisplay()
    review_waits = True

    def note_dealt(self, game: Game) -> None:
        stakes.note_dealt(game)

    def record_ending(self, game: Game, view: View) -> None:
        is_real_win = game.outcome == Outcome.WON and game.had_human_pace(view.score)
        cards_left = view.left.bit_count()
        game.racers.update(ending=game.outcome, cards_left=cards_left, may_be_ghost=is_real_win)
        if game.outcome == Outcome.TIME_UP:
            return  # `rounds.call_time` settles once for the whole field, while moves wait.
        for racer in game.racers.select_related("race"):
            rounds.settle(racer.race)
            rooms.announce_race(racer.race)

    def may_reveal(self, game: Game) -> bool:
        return game.racers.filter(race__is_over=True).exists()


def _time_left(game: Game) -> dict[str, object]:
    assert game.deadline
    race = game.racers.select_related("race").get(is_ghost=False).race
    return {
        "ms_left": max(0, to_ms(game.deadline) - GameClock(game).now_ms()),
        "is_rated": race.is_rated,
        "unrated_for": race.unrated_for,
        "is_round": race.round_number > 0,
    }
