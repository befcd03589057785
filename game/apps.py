from django.apps import AppConfig


class GameConfig(AppConfig):
    name = "game"

    def ready(self) -> None:
        from game import signals
        from game.coaching.assessments import Assess
        from game.dealing.solutions import FindPar
        from game.play import modes
        from game.unranked.guide import Guide
        from game.unranked.modes import Continued, FreePlay
        from players.signals import exporting, guest_merging, player_changed
        from storage import jobs

        modes.register(FreePlay(), Continued(), Guide())
        jobs.register(FindPar(), Assess())
        guest_merging.connect(signals.hand_over_games)
        player_changed.connect(signals.update_challenges)
        exporting.connect(signals.export_games)
