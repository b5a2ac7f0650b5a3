import pytest
from streamlit.testing.v1 import AppTest

from askgraph import settings


@pytest.mark.parametrize("is_host", [True, False])
def test_only_the_host_can_start_a_run(sample_graph, monkeypatch, is_host):
    monkeypatch.setattr("demo.room.access.is_host", lambda: is_host)
    app = AppTest.from_file(settings.app_folder() / "demo" / "app.py", default_timeout=120)
    app.run().switch_page(str(settings.app_folder() / "pages" / "evaluate.py")).run()
    assert app.header[0].value == "Evaluate"
    assert ("Run" in [button.label for button in app.button]) == is_host
