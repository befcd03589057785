from django.apps import AppConfig


class GameConfig(AppConfig):
    name = "game"

    def ready(self) -> None:
        from game import handover
        from game import signals as exporting
        from game.play import modes
        from game.unranked import guide
        from game.unranked import modes as free_mode
        from players import signals

        modes.register(free_mode.FreePlay())
        modes.register(free_mode.Continued())
        modes.register(guide.Guide())
        signals.guest_merging.connect(handover.hand_over_games)
        signals.exporting.connect(exporting.export_games)
