from django.apps import AppConfig


class JourneyConfig(AppConfig):
    name = "journey"

    def ready(self) -> None:
        from game.play import modes
        from journey import signals
        from journey.modes import ContinuedStep, SetAsideStep, StepMode
        from journey.steps import catalogue
        from players.signals import exporting, guest_merging

        modes.register(StepMode(), ContinuedStep(), SetAsideStep())
        catalogue.steps()  # Now, so that the event loop never waits for the file.
        guest_merging.connect(signals.hand_over_steps)
        exporting.connect(signals.export_steps)
