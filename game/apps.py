from django.apps import AppConfig


class GameConfig(AppConfig):
    name = "game"

    def ready(self) -> None:
        from game import free_play, guide, handover, modes
        from players.merging import guest_merging

        modes.register(free_play.FreePlay())
        modes.register(guide.Guide())
        guest_merging.connect(handover.hand_over_games)
