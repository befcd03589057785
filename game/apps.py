from django.apps import AppConfig


class GameConfig(AppConfig):
    name = "game"

    def ready(self) -> None:
        from game.coaching.assessments import Assess
        from game.dealing.solutions import FindPar
        from game.play import modes
        from game.play.pack_logs import PackLogs
        from game.unranked.guide import Guide
        from game.unranked.modes import Continued, FreePlay
        from storage import jobs

        modes.register(FreePlay(), Continued(), Guide())
        jobs.register(FindPar(), Assess(), PackLogs())
