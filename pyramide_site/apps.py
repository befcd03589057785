from django.apps import AppConfig
from django.db.models.signals import pre_migrate


class SiteConfig(AppConfig):
    name = "pyramide_site"

    def ready(self) -> None:
        from pyramide_site.operations import backups, chores
        from pyramide_site.overview.views import CountDays
        from pyramide_site.web.submissions import ForgetSubmissions
        from storage import jobs

        jobs.register(ForgetSubmissions(), CountDays())
        jobs.register(chores.BackUp(), chores.ExpireBackups(), chores.Prune())
        pre_migrate.connect(backups.before_migrating, self)
