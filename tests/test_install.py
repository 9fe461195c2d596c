"""Installed from a wheel or from a git URL, the package works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.install

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*command, **how):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def wheel(tmp_path, optional):
    optional("hatchling")
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path / "dist", ROOT)
    (built,) = (tmp_path / "dist").glob("*.whl")
    return built


@pytest.fixture
def git_url(tmp_path, lacking):
    """A repository of the files as they are now, committed or not."""
    if not shutil.which("git"):
        lacking("git is not on the PATH")
    git = ["git", "--git-dir", tmp_path / "course.git", "--work-tree", ROOT]
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=0"]
    run("git", "init", "--bare", "--template=", tmp_path / "course.git")
    run(*git, "add", "pyproject.toml", "README.md", "workbook", "chapters", cwd=ROOT)
    run(*git, *who, "commit", "-m", "The course", cwd=ROOT)
    return f"git+{(tmp_path / 'course.git').as_uri()}"


def installed(source, site):
    """Install into the folder `site`, and give the package's files with their contents."""
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", site, source)
    files = [file for file in (site / "workbook").rglob("*") if file.is_file()]
    return {file.relative_to(site): file.read_bytes() for file in files}


def test_it_installs_elsewhere_and_runs_a_chapter(wheel, git_url, tmp_path):
    site = tmp_path / "site"
    assert installed(wheel, site) == installed(git_url, tmp_path / "from-git") != {}
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = "import workbook, sys; assert workbook.__file__.startswith(sys.argv[1])"
    run(sys.executable, "-c", where, site, **away)

    (command,) = site.glob("bin/workbook*")
    run(command, "copy", "book", **away)
    shipped = {path.name for path in (ROOT / "chapters").glob("[!.]*.*")}
    assert {path.name for path in (tmp_path / "book").glob("[!.]*")} == shipped
    (claim,) = json.loads(run(command, "claims", "book/00_welcome.ipynb", "--json", **away))
    assert (claim["id"], claim["verdict"]) == ("spare-units-help", "holds")
