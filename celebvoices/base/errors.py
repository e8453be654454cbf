"""Failures that a user can act on. Each message names the cause and, where there is one, the cure."""

from celebvoices.base.messages import Message, verbatim


class CelebvoicesError(Exception):
    """Base of the errors whose text is meant for users. One that can end a job has a `Message`."""

    def __init__(self, message: Message | str) -> None:
        super().__init__(message)
        self.message = message if isinstance(message, Message) else verbatim(message)


class MediaError(CelebvoicesError):
    """A file cannot be read as audio or video."""


class NotEnoughSpeech(CelebvoicesError):
    """A sample holds too little speech to model a voice."""


class NetworkMissing(CelebvoicesError):
    """A neural network is neither in the models folder nor to be had from the hub."""


class ModelMismatch(CelebvoicesError):
    """Descriptions made by different models were brought together."""
