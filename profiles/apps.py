from django.apps import AppConfig
from django.db.models.signals import pre_delete


class ProfilesConfig(AppConfig):
    name = "profiles"

    def ready(self) -> None:
        from profiles import lifecycle
        from storage import jobs

        jobs.register(lifecycle.DeletePlayer())
        pre_delete.connect(lifecycle.before_deleting, sender="players.Player")
