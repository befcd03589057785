from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "pyramide_site"

    def ready(self) -> None:
        from pyramide_site.operations import chores
        from pyramide_site.overview.activity import CountDays
        from pyramide_site.web.submissions import ForgetSubmissions
        from storage import jobs

        jobs.register(ForgetSubmissions(), CountDays(), chores.BackUp(), chores.Prune())
