from rewritedbg.pass_options import settings
from rewritedbg.rerun.pass_list import PassList

FLAGS = PassList.of(["opt", "x.mlir", "-a", "--b=k=1 l={2,3}", "--b-c", "-o", "a"])
TEXT = PassList.of(["--pass-pipeline=builtin.module(a, func.func(b{k=1 l={2,3}}),b-c)", "x.mlir"])


def test_passes_and_their_options_are_found_in_either_spelling():
    assert [FLAGS.positions(name) for name in ("a", "b", "b-c", "c")] == [[2], [3], [4], []]
    assert [TEXT.positions(name) for name in ("a", "b", "b-c", "c")] == [[0], [1], [2], []]
    assert FLAGS.settings("b") == TEXT.settings("b") == list(settings("k=1 l={2,3}"))


def test_flags_are_edited_in_place():
    edited = FLAGS.with_settings("b", []).moved(2, 5).inserted(2, ["n=x=y"])
    assert edited.words == ("opt", "x.mlir", "--n=x=y", "--b", "--b-c", "-a", "-o", "a")


def test_a_textual_pipeline_stays_one():
    edited = TEXT.with_settings("b", list(settings("k=2"))).moved(2, 0).inserted(3, ["n=x=y"])
    pipeline = "--pass-pipeline=builtin.module(b-c,a,func.func(b{k=2}),n{x=y})"
    assert edited.words == (pipeline, "x.mlir")
