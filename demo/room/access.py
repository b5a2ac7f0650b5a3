"""What only the host may do. Each page asks here for itself."""

from demo.markup import notice
from demo.room.identity import gave_passcode
from demo.room.mode import is_owners_tab


def is_host() -> bool:
    """True too of the one user of an app that is not shared."""
    return is_owners_tab() or gave_passcode()


def host_only(what: str) -> bool:
    """True for the host. A visitor is told "Only the host can `what`.", as in "add a graph"."""
    if not (is_allowed := is_host()):
        notice("info", f"Only the host can {what}.")
    return is_allowed
