"""Settings. Each is an environment variable, read when it is needed."""

import os
from pathlib import Path

from platformdirs import user_data_path

from askgraph.errors import AskgraphError

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED_APP = _PACKAGE / "app"
_SHORTEST_PASSCODE = 10


def setting(name: str, default: str = "") -> str:
    """The value of ASKGRAPH_<name>. An empty variable counts as unset."""
    return os.environ.get(f"ASKGRAPH_{name}") or default


def _path_setting(name: str) -> Path | None:
    value = setting(name)
    return Path(value).expanduser().absolute() if value else None


def home() -> Path:
    """Holds the graphs, their trained models and the sentence encoder."""
    return _path_setting("HOME") or user_data_path("askgraph", appauthor=False)


def default_graph() -> str:
    return setting("GRAPH", "sample")


def _number_setting(name: str, default: float) -> float:
    try:
        number = float(setting(name, str(default)))
    except ValueError:
        number = -1
    if not 0 <= number <= 1e6:
        raise AskgraphError(f"ASKGRAPH_{name} must be a number from 0 to 1000000.")
    return number


def deadline() -> float:
    """Seconds for all of one question's requests to an endpoint."""
    return _number_setting("DEADLINE", 15)


def cache_seconds() -> float:
    """How long an endpoint's replies are reused. Zero turns the cache off."""
    return _number_setting("CACHE_DAYS", 7) * 86_400


def cache_bytes() -> int:
    """The most that the cache of one remote graph may hold."""
    return round(_number_setting("CACHE_MB", 200) * 1e6)


def passcode() -> str:
    """For the host of a shared app, in place of a new one at each start."""
    chosen = setting("PASSCODE")
    if chosen and sum(map(str.isalnum, chosen)) < _SHORTEST_PASSCODE:
        raise AskgraphError(
            f"ASKGRAPH_PASSCODE needs at least {_SHORTEST_PASSCODE} letters or digits."
        )
    return chosen


def encoder_folder() -> Path | None:
    """A copy of the sentence encoder to use in place of the downloaded one."""
    return _path_setting("ENCODER")


def feedback_db() -> Path:
    """At the top of a checkout; an installed package keeps it in the home folder."""
    folder = home() if _BUNDLED_APP.is_dir() else app_folder()
    return _path_setting("DB") or folder / "feedback.db"


def app_folder() -> Path:
    """Holds demo/ and pages/: the checkout, or their copy inside an installed package."""
    return _BUNDLED_APP if _BUNDLED_APP.is_dir() else _PACKAGE.parent
