"""What the package raises and warns of."""


class RigsimError(Exception):
    """The program failed, or a file does not hold what was asked for."""


class InputError(RigsimError, ValueError):
    """The program refused a scenario or a flag. The message is its own, and says what to change."""


class RigsimWarning(UserWarning):
    """The program answered, with a warning."""
