from django.apps import AppConfig
from django.db.models.signals import pre_delete


class RacesConfig(AppConfig):
    name = "races"

    def ready(self) -> None:
        from game.play import modes
        from players.signals import exporting, guest_merging, name_hidden
        from races.lobby import rooms
        from races.modes import RaceMode
        from races.play import placing, rounds, stand_ins
        from races.ratings import updates
        from races.results import history, reports
        from races.tournaments import entrants, running
        from storage import jobs

        modes.register(RaceMode())
        jobs.register(rounds.StartRace(), rounds.SettleRace(), stand_ins.SendComputer())
        jobs.register(running.AdvanceTournament())
        guest_merging.connect(rooms.hand_over_seats)
        guest_merging.connect(entrants.hand_over)
        guest_merging.connect(updates.hand_over_rating)
        exporting.connect(history.export_races)
        exporting.connect(entrants.export)
        exporting.connect(updates.export_rating)
        name_hidden.connect(reports.clear_hidden_nicknames)
        pre_delete.connect(placing.vacate, sender="races.Racer")
        pre_delete.connect(entrants.forget, sender="players.Player")
