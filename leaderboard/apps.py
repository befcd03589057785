from django.apps import AppConfig
from django.db.models.signals import post_delete


class LeaderboardConfig(AppConfig):
    name = "leaderboard"

    def ready(self) -> None:
        from game.play import modes
        from leaderboard import exporting
        from leaderboard import modes as daily
        from leaderboard import signals as handover
        from leaderboard.clubs import membership
        from leaderboard.ranking import tallies
        from players import signals

        modes.register(daily.DailyMode())
        modes.register(daily.PracticeMode())
        signals.guest_merging.connect(handover.hand_over_attempts)
        signals.guest_merging.connect(membership.hand_over_memberships)
        signals.player_changed.connect(tallies.refresh_and_announce)
        signals.player_changed.connect(membership.announce_player)
        signals.exporting.connect(exporting.export_results)
        post_delete.connect(membership.member_left, sender="leaderboard.Member")
