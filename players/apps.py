from django.apps import AppConfig


class PlayersConfig(AppConfig):
    name = "players"

    def ready(self) -> None:
        from players.reports import records
        from players.signals import exporting, guest_merging

        guest_merging.connect(records.hand_over)
        exporting.connect(records.export)
