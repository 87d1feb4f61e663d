"""Runs a whole conversion: the worklist, the commit, and then the casts."""

from collections.abc import Callable

from rewritedbg.conversion.casts import reconcile
from rewritedbg.conversion.config import Conversion
from rewritedbg.conversion.editor import Editor
from rewritedbg.conversion.errors import ConversionFailed
from rewritedbg.conversion.hooks import Hook, Observer, Reporter, Step
from rewritedbg.conversion.legalizer import Legalizer
from rewritedbg.conversion.replacements import Delayed, Immediate, Replacements
from rewritedbg.conversion.rewriter import Rewriter
from rewritedbg.ir import Op
from rewritedbg.ir.dialects.builtin import CAST
from rewritedbg.runtime import bulk_work


def apply_conversion(root: Op, conversion: Conversion, hook: Hook | None = None) -> list[Op]:
    """Convert an op and all that it holds. Raises `ConversionFailed`.

    Returns the ops that a partial conversion left alone, or that an analysis could legalize.
    """
    is_analysis = conversion.mode == "analysis"
    editor = _editor(hook, journalling=conversion.rollback or is_analysis)
    replacements = Delayed(editor) if editor.journalling else Immediate(editor)
    legalizer, reporter = Legalizer(conversion, replacements, hook), Reporter(hook)
    if editor.observer:
        editor.observer.conversion_began(conversion, root, legalizer.order.listing())
    try:
        with bulk_work():
            reported = []
            worklist = list(legalizer.worklist(root))
            editor.op_count = len(worklist)
            for op in worklist:
                done = legalizer.legalize(op)
                if not (done or legalizer.may_stay(op)):
                    error = _legalization_error(op, conversion)
                    _undo_all(root, editor, reporter, "the conversion failed, so all is undone")
                    raise error
                if done == is_analysis:
                    reported.append(op)
            if is_analysis:
                _undo_all(root, editor, reporter, "an analysis leaves its input as it was")
            else:
                _finish(root, conversion, replacements, reporter)
    except ConversionFailed:
        if editor.observer:
            editor.observer.conversion_ended(False)
        raise
    if editor.observer:
        editor.observer.conversion_ended(True)
    return reported


def reconcile_casts(root: Op, hook: Hook | None = None) -> None:
    """Cancel and erase what can be of all the unrealized casts in an op, whoever made them."""
    reporter = Reporter(hook)
    with bulk_work():
        casts = [op for op in root.walk() if op.name == CAST]
        for cast in reconcile(casts, _editor(hook, journalling=False), reporter):
            reporter.end(reporter.begin(Step("cast", cast, "stayed")))


def apply_change(
    root: Op, remark: str, change: Callable[[Op, Rewriter], None], hook: Hook | None = None
) -> None:
    """Edit the IR outside any conversion, as one step. Replacements take effect at once."""
    reporter = Reporter(hook)
    step = reporter.begin(Step("change", root, "done", remark))
    rewriter = Rewriter(Immediate(_editor(hook, journalling=False)))
    rewriter.location = root.location
    change(root, rewriter)
    reporter.end(step)


def _editor(hook: Hook | None, journalling: bool) -> Editor:
    return Editor(hook if isinstance(hook, Observer) else None, journalling)


def _finish(
    root: Op, conversion: Conversion, replacements: Replacements, reporter: Reporter
) -> None:
    editor, casts = replacements.editor, replacements.casts
    if editor.journalling:
        step = reporter.begin(Step("commit", root, "done"))
        replacements.commit()
        reporter.end(step)
    # A cast that was put inside an op which is now erased has gone with it.
    standing = [cast for cast in casts.made if _still_stands(cast, replacements.replaced)]
    for cast in casts.made.keys() - standing:
        cast.erase()
    for cast in reconcile(standing, editor, reporter):
        if conversion.build_materializations:
            casts.materialize(cast, reporter)
        else:
            reporter.end(reporter.begin(Step("cast", cast)), "stayed", "materializations are off")


def _still_stands(cast: Op, replaced: set[Op]) -> bool:
    parent = cast.parent
    return cast not in replaced and parent is not None and parent not in replaced


def _undo_all(root: Op, editor: Editor, reporter: Reporter, why: str) -> None:
    if editor.journalling:
        step = reporter.begin(Step("rollback", root, "done", why))
        editor.undo_to(0)
        reporter.end(step)


def _legalization_error(op: Op, conversion: Conversion) -> ConversionFailed:
    marked = " that was explicitly marked illegal" if conversion.mode == "partial" else ""
    return ConversionFailed(op, f"failed to legalize operation '{op.name}'{marked}")
