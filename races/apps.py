from django.apps import AppConfig


class RacesConfig(AppConfig):
    name = "races"

    def ready(self) -> None:
        from game.play import modes
        from players import signals
        from races import mode, record, rooms

        modes.register(mode.RaceMode())
        signals.guest_merging.connect(rooms.hand_over_seats)
        signals.exporting.connect(record.export_races)
