from django.apps import AppConfig


class GameConfig(AppConfig):
    name = "game"

    def ready(self) -> None:
        from game import free_mode, guide, handover, modes
        from players.merging import guest_merging

        modes.register(free_mode.FreePlay())
        modes.register(free_mode.Continued())
        modes.register(guide.Guide())
        guest_merging.connect(handover.hand_over_games)
