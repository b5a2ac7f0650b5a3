import gzip
import io

import pytest
from streamlit.testing.v1 import AppTest

from askgraph.errors import AskgraphError
from askgraph.graphs.catalog import list_graphs, open_graph
from demo.panels.upload import MOST_MEGABYTES, load_uploads

HEAT = b"Heat,director,Michael Mann\nAlien,director,Ridley Scott"
EMMA = b"Emma,author,Jane Austen\nDracula,author,Bram Stoker"

pytestmark = pytest.mark.usefixtures("home")


def upload(file_name, content, name="", may_replace=False):
    file = io.BytesIO(content)
    file.name = file_name
    return load_uploads([file], name, may_replace)


def relations(name):
    return [relation.label for relation in open_graph(name).relations.values()]


def test_a_graph_is_replaced_only_when_asked_and_only_by_a_good_file():
    assert upload("../Works.csv", HEAT, "works") == "works"
    with pytest.raises(AskgraphError, match="called works already"):
        upload("WORKS.csv", EMMA)
    with pytest.raises(AskgraphError, match=r"^works\.ttl"):
        upload("works.ttl", b"not turtle", may_replace=True)
    assert relations("works") == ["director"]
    upload("works.csv", EMMA, may_replace=True)
    assert relations("works") == ["author"]


@pytest.mark.parametrize(
    ("file_name", "name", "complaint"),
    [
        ("sample.csv", "", "built-in"),
        ("a.csv", "../up", "cannot be a graph's name"),
        ("a.exe", "", "must end in"),
        ("a.csv.gz", "", "Cannot read a.csv.gz"),
    ],
)
def test_a_bad_upload_is_refused_and_adds_no_graph(file_name, name, complaint):
    with pytest.raises(AskgraphError, match=complaint):
        upload(file_name, HEAT, name, may_replace=True)
    assert all(listing.is_built_in for listing in list_graphs())


def test_the_limit_is_on_the_unpacked_size():
    packed = gzip.compress(b"#" * 10**6) * (MOST_MEGABYTES + 1)
    with pytest.raises(AskgraphError, match=f"more than {MOST_MEGABYTES} MB"):
        upload("small.nt.gz", packed)


def test_a_visitor_who_reaches_the_dialog_gets_no_form(monkeypatch):
    monkeypatch.setattr("demo.room.access.is_host", lambda: False)
    app = AppTest.from_string("from demo.panels import upload; upload._upload_dialog()").run(
        timeout=60
    )
    assert "Only the host can add a graph" in app.get("html")[0].proto.body
    assert not app.button
