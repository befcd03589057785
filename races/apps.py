from django.apps import AppConfig


class RacesConfig(AppConfig):
    name = "races"

    def ready(self) -> None:
        from game.play import modes
        from players import signals
        from races import modes as mode
        from races.lobby import rooms
        from races.results import history

        modes.register(mode.RaceMode())
        signals.guest_merging.connect(rooms.hand_over_seats)
        signals.exporting.connect(history.export_races)
