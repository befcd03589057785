from django.apps import AppConfig
from django.db.models.signals import post_delete, pre_delete


class LeaderboardConfig(AppConfig):
    name = "leaderboard"

    def ready(self) -> None:
        from game.play import log, modes
        from leaderboard import clock_jumps, signals
        from leaderboard.clubs import events, history, membership
        from leaderboard.dailies.preparing import PrepareDaily
        from leaderboard.medals import confirming
        from leaderboard.modes import DailyMode, PracticeMode, median_wins
        from leaderboard.ranking import tallies
        from leaderboard.trophies import signals as trophies
        from players.signals import (
            exporting,
            guest_merging,
            name_hidden,
            player_changed,
            player_leaving,
        )
        from races.play import ghosts
        from storage import jobs, uptime

        modes.register(DailyMode(), PracticeMode())
        ghosts.SOURCES.append(median_wins)
        jobs.register(PrepareDaily(), confirming.TimeWin(), confirming.TimePastDailies())
        jobs.register(history.StorePlacings(), membership.DeleteClub())
        uptime.resumed.connect(clock_jumps.take_back)
        log.fresh_win.connect(confirming.after_fresh_win)
        guest_merging.connect(history.before_merging)
        guest_merging.connect(signals.hand_over_attempts)
        guest_merging.connect(trophies.hand_over)
        guest_merging.connect(membership.hand_over_memberships)
        player_changed.connect(confirming.after_change)
        player_changed.connect(tallies.refresh_and_announce)
        player_changed.connect(membership.announce_player)
        player_changed.connect(history.follow_ban)
        name_hidden.connect(membership.replace_hidden_nicknames)
        name_hidden.connect(history.clear_hidden_nicknames)
        exporting.connect(signals.export_results)
        exporting.connect(history.export)
        exporting.connect(trophies.export)
        player_leaving.connect(history.before_deleting)
        player_leaving.connect(membership.leave_all)
        pre_delete.connect(history.before_deleting, sender="players.Player")
        pre_delete.connect(events.forget_race, sender="races.Room")
        pre_delete.connect(trophies.before_member_goes, sender="leaderboard.Member")
        membership.club_closing.connect(trophies.before_club_goes)
        post_delete.connect(membership.member_left, sender="leaderboard.Member")
