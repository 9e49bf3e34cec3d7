"""The package as users get it: built, installed elsewhere, and run with no network."""

import json
import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
NOTE = "Lisinopril was stopped for cough."


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_from_another_folder(source, tmp_path):
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    if source == "wheel":
        run(*pip, "wheel", *offline, "-w", tmp_path, CHECKOUT)
        (package,) = tmp_path.glob("*.whl")
    elif (CHECKOUT / ".git").exists():
        package = f"git+{CHECKOUT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    run(*pip, "install", *offline, "--target", tmp_path / "site", package)
    # With -S the libraries are on the path, but not the checkout that an editable install points to.
    path = os.pathsep.join([str(tmp_path / "site"), *site.getsitepackages()])
    command = [sys.executable, "-S", tmp_path / "site" / "bin" / "medtrail"]
    run(*command, "extract", "--text", NOTE, "-o", "out.jsonl", cwd=tmp_path, env={**os.environ, "PYTHONPATH": path})
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert (row["drug"], row["event"], row["reason"]) == ("lisinopril", "stop", "adverse_event")


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_a_run_opens_no_connection(tmp_path):
    """strace sees compiled libraries and workers too, which a patched `socket` module would not."""
    notes, trace, home = tmp_path / "notes.jsonl", tmp_path / "trace", tmp_path / "home"
    home.mkdir()
    notes.write_text("".join(json.dumps({"note_id": number, "text": NOTE}) + "\n" for number in range(1500)))
    strace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket,connect,sendto,sendmsg,execve", "-o", trace]
    command = [sys.executable, "-m", "medtrail", "extract", notes, "-o", tmp_path / "out.parquet", "--workers", "2"]
    run(*strace, *command, env={"PATH": os.environ["PATH"], "HOME": str(home)})
    calls = trace.read_text().splitlines()
    assert sum("execve(" in call for call in calls) > 1
    assert [call for call in calls if "AF_INET" in call] == []
    assert list(home.iterdir()) == []  # ONNX Runtime's telemetry would keep its events and a device id here
