"""Failures that a user can put right."""


class HandsayError(Exception):
    """Its message is one line that says what happened and what to do."""


class InputError(HandsayError):
    """A file that the user named cannot be used."""


class PackError(HandsayError):
    """A model pack is missing, damaged or made for another release."""
