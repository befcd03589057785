from django.apps import AppConfig
from django.db.models.signals import pre_delete


class ProfilesConfig(AppConfig):
    name = "profiles"

    def ready(self) -> None:
        from game.play import modes
        from leaderboard.dailies.attempts import RANKED_MODE
        from profiles import lifecycle, trophies
        from storage import jobs

        jobs.register(lifecycle.DeletePlayer())
        pre_delete.connect(lifecycle.before_deleting, sender="players.Player")
        modes.NEWS[RANKED_MODE] = trophies.news_of_daily
