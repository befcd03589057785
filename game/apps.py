from django.apps import AppConfig


class GameConfig(AppConfig):
    name = "game"

    def ready(self) -> None:
        from game.coaching import Assess
        from game.dealing.solutions import FindPar
        from game.free_play import Continued, FreePlay, end_freshness
        from game.guide import Guide
        from game.play import modes
        from game.play.packing import PackLogs
        from players.models import one_tap_chosen
        from storage import jobs

        modes.register(FreePlay(), Continued(), Guide())
        jobs.register(FindPar(), Assess(), PackLogs())
        one_tap_chosen.connect(end_freshness)
