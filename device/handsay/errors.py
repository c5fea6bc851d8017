"""Failures that a user can put right."""

import math


class HandsayError(Exception):
    """Its message is one line that says what happened and what to do."""


class InputError(HandsayError):
    """A file that the user named, or something that they typed, cannot be used."""


class PackError(HandsayError):
    """A model pack is missing, damaged or made for another release."""


class RefusedError(HandsayError):
    """The caller may not do this."""


class NotFoundError(HandsayError):
    """What was named is not there."""


class ConflictError(HandsayError):
    """It cannot be done as things now stand."""


class TooSoonError(HandsayError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"Too many tries. Wait {math.ceil(seconds)} s, and try again.")
        self.seconds = seconds
