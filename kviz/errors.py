"""The errors that are meant for the user."""

from collections.abc import Iterable


class KvizError(ValueError):
    """Bad input. The message names the cause and the cure, in plain text."""


class ChoiceNeeded(KvizError):
    """A guess would be a coin toss: `argument` must be set to one of `options`."""

    def __init__(self, question: str, argument: str, options: Iterable[str]) -> None:
        self.question, self.argument, self.options = question, argument, tuple(options)
        listed = ", ".join(repr(option) for option in self.options)
        super().__init__(f"{question} Set {argument} to one of: {listed}.")

    def __reduce__(self) -> tuple[type, tuple[str, str, tuple[str, ...]]]:
        return type(self), (self.question, self.argument, self.options)
