"""The errors that users are meant to read."""


class InputError(ValueError):
    """A user's mistake. The message names the cause and what would work.

    Parameters
    ----------
    message : str
        One or two sentences, shown as they are by the CLI and the app.
    code : str, optional
        A stable snake_case name for programs.
    column : str, optional
        The column at fault, so that a form can show the message beside its field.
    """

    code = "invalid_input"

    def __init__(self, message: str, *, code: str | None = None, column: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code
        self.column = column


class LimitError(InputError):
    """The input is past a stated limit."""

    code = "limit_exceeded"


class ModelError(InputError):
    """A model could not be loaded, rejected its input, crashed or ran out of time."""

    code = "model_failed"
