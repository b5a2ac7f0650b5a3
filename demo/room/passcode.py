"""The host's passcode."""

import hmac
import re
import secrets
from collections.abc import Hashable

from askgraph import settings
from askgraph.errors import AskgraphError
from demo.room.rates import RateLimit

_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
_DRAWN = "-".join("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(3))
_tries = RateLimit(5, 60)


def passcode() -> str:
    """New at each start, unless it is set."""
    return settings.passcode() or _DRAWN


def check_passcode(typed: str, guesser: Hashable) -> None:
    """Each guesser has tries of their own, so that no one can lock the host out."""
    if not _tries.allows(guesser):
        raise AskgraphError(f"That was more than {_tries.most} tries in a minute. Wait a minute.")
    if not hmac.compare_digest(_plain(typed), _plain(passcode())):
        raise AskgraphError("That is not the passcode. It is in the terminal that runs askgraph.")


def _plain(text: str) -> bytes:
    """A phone capitalises, and a person leaves out hyphens."""
    return re.sub(r"[\s-]", "", text).lower().encode(errors="replace")
