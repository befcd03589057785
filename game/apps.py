from django.apps import AppConfig
from django.db.models.signals import pre_delete


class GameConfig(AppConfig):
    name = "game"

    def ready(self) -> None:
        from game import signals
        from game.coaching.assessments import Assess
        from game.dealing.solutions import FindPar
        from game.play import modes
        from game.play.pack_logs import PackLogs
        from game.unranked.guide import Guide
        from game.unranked.modes import Continued, FreePlay
        from players.models import Player
        from players.signals import exporting, guest_merging, player_changed
        from storage import jobs

        modes.register(FreePlay(), Continued(), Guide())
        jobs.register(FindPar(), Assess(), PackLogs())
        pre_delete.connect(signals.hold_games, Player)
        guest_merging.connect(signals.hand_over_games)
        player_changed.connect(signals.update_challenges)
        exporting.connect(signals.export_games)
