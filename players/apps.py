from django.apps import AppConfig


class PlayersConfig(AppConfig):
    name = "players"

    def ready(self) -> None:
        from players.account.player_data import DeletePlayer
        from players.reports import records
        from players.signals import exporting, guest_merging
        from storage import jobs

        jobs.register(DeletePlayer())
        guest_merging.connect(records.hand_over)
        exporting.connect(records.export)
