from django.apps import AppConfig
from django.db.models.signals import pre_delete


class RacesConfig(AppConfig):
    name = "races"

    def ready(self) -> None:
        from game.play import modes
        from races.modes import RaceMode
        from races.play import outages, placing, quick, rounds
        from races.tournaments import running
        from storage import jobs, uptime

        modes.register(RaceMode())
        jobs.register(rounds.StartRace(), rounds.SettleRace(), quick.SendComputer())
        jobs.register(running.AdvanceTournament())
        uptime.resumed.connect(outages.resume)
        uptime.resumed.connect(running.resume)  # After it, to give planned rooms their time back.
        pre_delete.connect(placing.vacate, sender="races.Racer")
