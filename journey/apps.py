from django.apps import AppConfig


class JourneyConfig(AppConfig):
    name = "journey"

    def ready(self) -> None:
        from game.play import modes
        from journey.modes import ContinuedStep, SetAsideStep, StepMode
        from journey.steps import steps

        modes.register(StepMode(), ContinuedStep(), SetAsideStep())
        steps()  # Now, so that the event loop never waits for the file.
