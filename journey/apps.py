from django.apps import AppConfig


class JourneyConfig(AppConfig):
    name = "journey"

    def ready(self) -> None:
        from game.play import modes
        from journey.modes import ContinuedStep, SetAsideStep, StepMode
        from journey.steps import catalogue

        modes.register(StepMode(), ContinuedStep(), SetAsideStep())
        catalogue.steps()  # Now, so that the event loop never waits for the file.
