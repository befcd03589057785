from django.apps import AppConfig
from django.db.models.signals import pre_delete


class RacesConfig(AppConfig):
    name = "races"

    def ready(self) -> None:
        from game.play import modes
        from players.signals import exporting, guest_merging, name_hidden, player_leaving
        from races import signals
        from races.lobby import rooms
        from races.modes import RaceMode
        from races.play import outages, placing, rounds, stand_ins
        from races.ratings import updates
        from races.results import history, reports
        from races.tournaments import entrants, running
        from storage import jobs, uptime

        modes.register(RaceMode())
        jobs.register(rounds.StartRace(), rounds.SettleRace(), stand_ins.SendComputer())
        jobs.register(running.AdvanceTournament())
        uptime.resumed.connect(outages.resume)
        uptime.resumed.connect(running.resume)  # After it, to give planned rooms their time back.
        guest_merging.connect(rooms.hand_over_seats)
        guest_merging.connect(entrants.hand_over)
        guest_merging.connect(updates.hand_over_rating)
        exporting.connect(history.export_races)
        exporting.connect(entrants.export)
        exporting.connect(updates.export_rating)
        name_hidden.connect(reports.clear_hidden_nicknames)
        player_leaving.connect(signals.withdraw)
        pre_delete.connect(placing.vacate, sender="races.Racer")
        pre_delete.connect(entrants.forget, sender="players.Player")
