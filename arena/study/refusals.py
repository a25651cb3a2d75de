"""Why a request is turned down. Participants read these, so none may name an agent."""


class Refusal(Exception):
    pass


class NotFound(Refusal):
    pass


class OutOfTurn(Refusal):
    pass


class Busy(Refusal):
    """Trying again later may work."""
