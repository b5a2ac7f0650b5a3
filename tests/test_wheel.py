import json
import os
import subprocess
import sys
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from askgraph import settings


def test_the_wheel_is_one_package_that_works_outside_the_checkout(tmp_path):
    builder = WheelBuilder(str(settings.app_folder()))
    (wheel,) = builder.build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with ZipFile(wheel) as archive:
        archive.extractall(site)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["askgraph"]
    app = site / "askgraph" / "app"
    assert (app / "demo" / ".streamlit" / "config.toml").exists()
    assert list((app / "pages").glob("*.py"))

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site), "ASKGRAPH_DB": ""}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    places = run("-c", "from askgraph.settings import *; print(app_folder(), feedback_db())")
    assert places == f"{app} {settings.home() / 'feedback.db'}\n"
    result = json.loads(run("-m", "askgraph", "ask", "who discovered pluto", "--json"))
    assert result["answers"][0]["label"] == "Clyde Tombaugh"
