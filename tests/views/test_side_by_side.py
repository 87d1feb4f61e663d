import pytest

from rewritedbg.views.index import Index
from rewritedbg.views.op_tree import tree_of
from rewritedbg.views.rows import walk
from rewritedbg.views.side_by_side import SideBySideRows
from tests.running import trace_of
from tests.tools import SAMPLES


@pytest.mark.parametrize("view", ["step", "pass"])
def test_each_side_is_the_diff_without_the_other_sides_rows(view):
    text = (SAMPLES / "dot.mlir").read_text()
    index = Index(trace_of(text, "--convert-scf-to-cf", "--convert-to-llvm"))
    for step in index.outline.rewrites:
        tree, _ = tree_of(index, step, view)
        diff = [tree.line(row) for row in tree.rows(tree.root)]
        rows = SideBySideRows(tree, brief=False)
        keys = walk(rows, rows.first(), 1000)
        assert walk(rows, keys[-1], -1000) == keys[::-1]
        for side, absent in enumerate(("added", "removed")):
            shown = [line for key in keys if (line := rows.columns(key)[side]).spans]
            assert shown == [line for line in diff if line.tone != absent]
