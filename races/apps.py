from django.apps import AppConfig
from django.db.models.signals import pre_delete


class RacesConfig(AppConfig):
    name = "races"

    def ready(self) -> None:
        from game.play import modes
        from races import outages
        from races.modes import RaceMode
        from races.play import placing, quick, rounds
        from races.tournaments import running
        from storage import jobs, uptime

        modes.register(RaceMode())
        jobs.register(rounds.StartRace(), rounds.SettleRace(), quick.SendComputer())
        jobs.register(running.AdvanceTournament())
        uptime.resumed.connect(outages.resume)
        pre_delete.connect(placing.vacate, sender="races.Racer")
