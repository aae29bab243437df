"""The package's one exception."""


class Error(Exception):
    """Why something was refused or failed. Nothing has changed.

    `kind` is one of `syntax`, `invalid`, `permission`, `limit`, `cancelled`, `busy`, `data` and
    `io`. These names never change; more may be added. `help` says what to do, if that is known.
    """

    def __init__(self, message: str, kind: str = "invalid", help: str | None = None) -> None:
        super().__init__(message, kind, help)
        self.message = message
        self.kind = kind
        self.help = help

    def __str__(self) -> str:
        return self.message if self.help is None else f"{self.message}; {self.help}"
