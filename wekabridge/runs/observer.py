"""How a long run tells its caller what it is doing."""

from collections.abc import Callable, Iterable


class Observer:
    """Ignores everything. The command line's subclass draws a progress bar."""

    def stage(self, title: str) -> Callable[[int, int], None]:
        """Begin a stage, and give a function to call with the work done and the work planned."""
        return lambda done, planned: None

    def note(self, notes: Iterable[object]) -> None:
        """Pass on what the user should know before the run ends."""
