from django.apps import AppConfig


class LeaderboardConfig(AppConfig):
    name = "leaderboard"

    def ready(self) -> None:
        from game import modes
        from leaderboard import daily, handover
        from players.merging import guest_merging

        modes.register(daily.DailyMode())
        modes.register(daily.PracticeMode())
        guest_merging.connect(handover.hand_over_attempts)
