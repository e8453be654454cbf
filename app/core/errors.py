"""What a service raises when a request cannot be met. `app.web.error_responses` turns each into HTTP."""

from celebvoices.base.errors import CelebvoicesError
from celebvoices.base.messages import Message


class AppError(CelebvoicesError):
    """The text is for the user: it names the thing, the cause and what to do."""

    status = 400
    code = "bad_request"

    def __init__(
        self, message: Message | str, *, field: str | None = None, headers: dict[str, str] | None = None
    ):
        super().__init__(message)
        self.field = field
        self.headers = headers


class NotSignedIn(AppError):
    status, code = 401, "not_signed_in"


class Forbidden(AppError):
    status, code = 403, "forbidden"


class NotFound(AppError):
    status, code = 404, "not_found"


class Conflict(AppError):
    status, code = 409, "conflict"


class Gone(AppError):
    status, code = 410, "gone"


class TooLarge(AppError):
    status, code = 413, "too_large"


class Invalid(AppError):
    status, code = 422, "invalid"


class TooManyAttempts(AppError):
    status, code = 429, "too_many_attempts"


class DiskFull(AppError):
    status, code = 507, "disk_full"


class NameTaken(Conflict):
    code = "name_taken"
