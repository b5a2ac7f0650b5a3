"""The operator's contact, which the public services want in every request's User-Agent."""

import re
from importlib.metadata import version
from pathlib import Path

from askgraph import settings
from askgraph.errors import AskgraphError

PUBLIC_GRAPHS = ("wikidata", "dbpedia")
# Printable ASCII without round brackets or a backslash, so that it cannot leave its header.
_HEADER_SAFE = re.compile(r"[ -'*-\[\]-~]{1,200}")
_CONTACT = re.compile(r"[^@ ]+@[^@ ]+\.[^@ ]+|https?://[^ ]+\.[^ ]+|User:.+")


def _contact_file() -> Path:
    return settings.home() / "contact.txt"


def saved_contact() -> str:
    """ASKGRAPH_CONTACT, or else what `save_contact` stored, or else nothing."""
    path = _contact_file()
    stored = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    return settings.setting("CONTACT", stored).strip()


def needs_contact(graph_name: str) -> bool:
    """Whether to ask for a contact before this graph is used. Only the public services need one."""
    return graph_name.lower() in PUBLIC_GRAPHS and not saved_contact()


def save_contact(contact: str) -> None:
    """Store an e-mail address, URL or wiki user name. Anything else raises AskgraphError."""
    contact = _checked(contact.strip())
    _contact_file().parent.mkdir(parents=True, exist_ok=True)
    _contact_file().write_text(contact + "\n", "utf-8")


def user_agent(is_public: bool) -> str:
    """The contact goes to the public services only, and they are not called without one."""
    product = f"askgraph/{version('askgraph')}"
    if not is_public:
        return product
    if not (contact := saved_contact()):
        raise AskgraphError(
            "Wikidata and DBpedia ask who is calling. Give your e-mail address, URL or wiki user "
            "name once in the app, or set ASKGRAPH_CONTACT."
        )
    return f"{product} ({_checked(contact)})"


def _checked(contact: str) -> str:
    if not (_HEADER_SAFE.fullmatch(contact) and _CONTACT.fullmatch(contact)):
        raise AskgraphError(
            "The contact must be an e-mail address, a URL or a wiki user name such as User:Ada, "
            "in ASCII and without brackets."
        )
    return contact
