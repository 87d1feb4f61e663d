import os
import re
import shutil
import subprocess
import sys

import pytest

from rewritedbg import __version__
from tests.docs.typing_in import ROOT, Shell, examples
from tests.tools import compiler, llvm_tool

README = (ROOT / "README.md").read_text("utf-8")
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.slow
def test_its_examples_run_as_typed(tmp_path, monkeypatch):
    """Those that set up a clone are run by CI itself."""
    llvm_tool("mlir-opt"), compiler("python")
    shell = Shell(tmp_path, monkeypatch)
    own = [each for each in examples("README.md") if each.command.startswith("rewritedbg")]
    printed = "".join(map(shell.type, own))
    assert "unconvertible-type: cf.br" in printed
    assert "first bad rewrite: arith.muli" in printed
    assert (tmp_path / "run.html").exists()


@pytest.mark.skipif(
    not os.environ.get("REWRITEDBG_REQUIRE_TOOLS"),
    reason="downloads packages; set REWRITEDBG_REQUIRE_TOOLS to run it",
)
@pytest.mark.slow
def test_pipx_installs_it_from_a_git_address(tmp_path, monkeypatch):
    assert "`pipx install git+URL`" in README
    clone = tmp_path / "clone"
    for name in ("rewritedbg", "samples"):
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, clone)
    git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        subprocess.run([*git, *arguments], check=True)
    for name in ("PIPX_HOME", "PIPX_BIN_DIR", "PIPX_MAN_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, "-m", "pipx", "install", f"git+{clone.as_uri()}"], check=True)
    version = subprocess.check_output([tmp_path / "PIPX_BIN_DIR/rewritedbg", "--version"])
    assert version.decode() == f"rewritedbg {__version__}\n"


def test_its_table_lists_every_page():
    table = README.partition("## Manual")[2]
    listed = set(re.findall(r"\(docs/([\w-]+\.md)\)", table))
    assert listed == {each.name for each in ROOT.glob("docs/*.md")}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda each: each.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
