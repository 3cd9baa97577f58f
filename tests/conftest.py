"""Fixtures that run the built programs as a user would. COUPLET_BUILD names another build folder than build/."""
import json
import os
import signal
import subprocess
import sys
from decimal import MAX_EMAX, MIN_EMIN, Context, setcontext
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("COUPLET_BUILD", ROOT / "build")).resolve()

# Printed bounds go far outside a double's range, and are compared as Decimals.
setcontext(Context(prec=400, Emin=MIN_EMIN, Emax=MAX_EMAX))
# A background job or nohup passes on ignored signals, which the programs under test would go on ignoring.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
# The build lays out the Python package here.
sys.path.insert(0, str(BUILD / "app" / "python"))


class Program:
    """Runs one program in a test's own folder. An argument that is a dict is first saved there as a JSON file."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder

    def write(self, name, content):
        """Saves bytes, text or a JSON value in the folder, and returns its path."""
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content)
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def command(self, *arguments):
        """The first dict becomes problem.json, and later ones input2.json, input3.json and so on."""
        words, saved = [str(self.path)], 0
        for argument in arguments:
            if isinstance(argument, dict):
                saved += 1
                argument = self.write("problem.json" if saved == 1 else f"input{saved}.json", argument).name
            words.append(str(argument))
        return words

    def __call__(self, *arguments, status=0, stdin=""):
        """The finished process, with text in stdout and stderr. Its exit status must be `status`, unless None."""
        done = subprocess.run(
            self.command(*arguments), cwd=self.folder, input=stdin, capture_output=True, encoding="utf-8", timeout=300
        )
        assert status is None or done.returncode == status, f"exit {done.returncode}: {done.stderr}"
        return done

    def measured(self, *arguments):
        """The exit status, the output and the peak in bytes. GNU time is small, so the peak is not the parent's."""
        done = subprocess.run(["time", "--format=%M", *self.command(*arguments)], cwd=self.folder, capture_output=True,
                              text=True, timeout=300)
        return done.returncode, done.stdout, 1024 * int(done.stderr.split()[-1])

    def json(self, *arguments, status=0, stdin=""):
        """The result under --json."""
        return json.loads(self(*arguments, "--json", status=status, stdin=stdin).stdout)

    def error(self, *arguments, status=2):
        """The one line with which the program refuses."""
        lines = self(*arguments, status=status).stderr.splitlines()
        assert len(lines) == 1, lines
        return lines[0]


@pytest.fixture
def couplet(tmp_path):
    return Program(BUILD / "couplet", tmp_path)


@pytest.fixture
def couplet_check(tmp_path):
    return Program(BUILD / "couplet-check", tmp_path)


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


def published_schema(name):
    import jsonschema  # slow to import, and few tests need it

    schema = json.loads((ROOT / "docs" / "schemas" / f"{name}.schema.json").read_text(encoding="utf-8"))
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


@pytest.fixture(scope="session")
def problem_schema():
    return published_schema("problem")


@pytest.fixture(scope="session")
def validate():
    """validate(result) asserts that the result agrees with the published schema."""
    schema = published_schema("result")

    def check(result):
        errors = schema.iter_errors(result)
        assert [f"{error.json_path}: {error.message[:200]}" for error in errors] == []

    return check


@pytest.fixture(scope="session")
def example():
    """example("two-chains") is the path of that problem under docs/examples."""
    return lambda name: ROOT / "docs" / "examples" / f"{name}.json"
