"""Real git repositories in temporary folders, and the commands run inside them."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from context_gates import gates
from context_gates.commands import hook, main

PROJECT = Path(__file__).resolve().parent.parent
SETTINGS = ".context-gates.toml"
BASELINE = ".context-gates-baseline.json"


class Link(NamedTuple):
    target: str


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def findings(self):
        return json.loads(self.out)["findings"]


class Repo:
    def __init__(self, path):
        self.path = path

    @classmethod
    def create(cls, path, *flags):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main", *flags)
        return repo

    def git(self, *args, check=True):
        done = subprocess.run(["git", *args], cwd=self.path, capture_output=True)
        assert not (check and done.returncode), done.stderr
        return done.stdout.decode(errors="replace").strip()

    def write(self, files):
        """A value is text, bytes, a Link, JSON data, or None to delete the file."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            if isinstance(content, Link):
                path.symlink_to(content.target)
            elif isinstance(content, (dict, list, bool)):
                path.write_text(json.dumps(content, indent=2))
            elif content is not None:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def stage(self, files=None):
        self.write(files or {}).git("add", "-A")
        return self

    def commit(self, files=None):
        self.stage(files).git("commit", "-qm", "change", "--allow-empty", "--no-verify")
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def run(self, command, *args, cwd=".", stdin=b"", **env):
        """A hook or a subcommand, in this process."""
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
        before = os.getcwd()
        os.chdir(self.path / cwd)
        try:
            with (
                redirect_stdout(out),
                redirect_stderr(err),
                mock.patch.dict(os.environ, env),
                mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
            ):
                code = (
                    hook.main(command, args)
                    if command in gates.IDS
                    else main.main([command, *args])
                )
        except SystemExit as stop:
            code = stop.code
        finally:
            os.chdir(before)
        out.seek(0)
        return Result(code, out.read(), err.getvalue())

    def spawn(self, program, *args, **env):
        """An installed program, as a process of its own."""
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = {**os.environ, "PATH": path, **env}
        done = subprocess.run([program, *args], cwd=self.path, env=environment, capture_output=True)
        return Result(
            done.returncode, *(b.decode(errors="replace") for b in (done.stdout, done.stderr))
        )

    def findings(self, command, *args, **options):
        result = self.run(command, "--format", "json", *args, **options)
        assert result.code != 2, result.err
        assert result.code == any(each["severity"] == "error" for each in result.findings)
        return result.findings

    def codes(self, command, *args, **options):
        return [(each["code"], each["path"]) for each in self.findings(command, *args, **options)]

    def only(self, command, *args, **options):
        [finding] = self.findings(command, *args, **options)
        return finding


def sized(size, start=""):
    """A text of exactly this many bytes, on few lines."""
    return start + "x" * (size - len(start.encode()) - 1) + "\n"


def place(finding):
    return finding["line"], finding["column"]
