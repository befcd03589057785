from django.apps import AppConfig
from django.db.models.signals import pre_delete
from django.utils.translation import gettext_lazy


class LeaderboardConfig(AppConfig):
    name = "leaderboard"
    verbose_name = gettext_lazy("Leaderboard")

    def ready(self) -> None:
        from game.play import log, modes
        from leaderboard import clock_jumps, follow_up
        from leaderboard.clubs import events, history, membership, owners
        from leaderboard.dailies.attempts import PrepareDaily
        from leaderboard.leagues.closing import CloseWeeks
        from leaderboard.medals import confirmation
        from leaderboard.modes import DailyMode, PracticeMode, median_wins
        from leaderboard.reminders.sending import SendReminders, follow_device_out
        from players.models import device_left
        from races import names
        from races.play import quick
        from storage import jobs, uptime

        modes.register(DailyMode(), PracticeMode())
        quick.GHOST_SOURCES.append(median_wins)
        names.CLUB_FINDERS.append(events.club_of)
        jobs.register(PrepareDaily(), confirmation.TimeWin(), confirmation.TimePastDailies())
        jobs.register(confirmation.CountRace(), SendReminders())
        jobs.register(history.StorePlacings(), membership.DeleteClub(), CloseWeeks())
        jobs.register(owners.PassOnClubs(), follow_up.FollowUpWins())
        uptime.resumed.connect(clock_jumps.take_back)
        uptime.resumed.connect(owners.note_skipped_days)
        device_left.connect(follow_device_out)
        log.fresh_win.connect(confirmation.after_fresh_win)
        pre_delete.connect(events.forget_race, sender="races.Room")
