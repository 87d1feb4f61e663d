"""The mistakes that people make in patterns of their own."""

import textwrap

import pytest

from tests.report.why.asking import FUNC, assert_says, patterns_file, why

PROGRAM = """
func.func @f() {
  %a = "toy.make"() : () -> !toy.num
  %b = "toy.twice"(%a) : (!toy.num) -> !toy.num
  "toy.use"(%b) : (!toy.num) -> ()
  return
}"""
LOWERING = """
NUM = parse_type("!toy.num")

@pattern("toy.make")
def make(op, operands, rewriter):
    rewriter.replace_with_new(op, "low.make", [], rewriter.converter.convert_all([NUM]))

@pattern("toy.twice")
def twice(op, operands, rewriter):
    rewriter.replace_with_new(op, "low.twice", operands, [I32])

@pattern("toy.use")
def use(op, operands, rewriter):
    rewriter.replace_with_new(op, "low.use", operands)

def more(lowering):
    pass

{changes}

@define_pass("lower-toy", **globals().get("SETTINGS", {{}}))
def lower_toy(lowering):
    lowering.target.illegal("toy").legal("low")
    lowering.converter.rule(OpaqueType)(lambda type: I32 if type is NUM else None)
    lowering.add(make, twice, use)
    more(lowering)
"""


@pytest.fixture
def ask(tmp_path):
    def call(changes="", text=PROGRAM):
        code = LOWERING.format(changes=textwrap.dedent(changes))
        return why(text, patterns=(patterns_file(tmp_path, code),))

    return call


def evidence(finding):
    return "\n".join(line.text for _, line in finding.lines())


def test_the_lowering_itself_is_clean(ask):
    assert ask() == []


def test_a_pattern_that_forgets_to_replace_its_op(ask):
    (finding,) = ask("""
        @pattern("toy.use")
        def use(op, operands, rewriter):
            rewriter.create("low.use", operands)

        def more(lowering):
            lowering.converter.source_materialization(lambda builder, cast: KEEP_CAST)
    """)
    assert_says(finding, "misuse", "toy.use", "use reported success, but neither")


def test_a_forgotten_replacement_that_keeps_a_cast_alive(ask):
    (finding,) = ask("""
        @pattern("toy.use")
        def use(op, operands, rewriter):
            rewriter.create("low.use", operands)
    """)
    assert_says(finding, "misuse", "toy.use", "use reported success, but neither")


def test_a_pattern_that_uses_the_old_operand(ask):
    (finding,) = ask("""
        @pattern("toy.use")
        def use(op, operands, rewriter):
            rewriter.replace_with_new(op, "low.use", op.operands)
    """)
    phrases = ("pattern twice", "Pattern use built low.use from operand #0 of the old toy.use")
    assert_says(finding, "live-cast", "low.use", *phrases, "no source materialization")


def test_an_argument_whose_function_is_not_converted(ask):
    text = """
    func.func @f(%a: !toy.num) {
      "toy.use"(%a) : (!toy.num) -> ()
      return
    }"""
    (finding,) = ask(text=text)
    phrases = ("%a, an argument of func.func @f", "no pattern for func.func")
    assert_says(finding, "live-cast", "func.func", *phrases, "no target materialization")


def test_an_erased_result_that_is_still_used(ask):
    (finding,) = ask("""
        @pattern("toy.twice")
        def twice(op, operands, rewriter):
            rewriter.erase(op)

        def more(lowering):
            lowering.target.legal("toy.use")
    """)
    assert_says(finding, "misuse", "toy.twice", "whose result toy.use (line 5) still used")


def test_a_user_that_declined_keeps_a_cast_alive(ask):
    (finding,) = ask("""
        @pattern("toy.use")
        def use(op, operands, rewriter):
            return Declined("not today")

        def more(lowering):
            lowering.target.dynamic("toy.use", lambda op: None)
    """)
    assert_says(finding, "live-cast", "toy.use", '"not today"')


def test_a_type_that_becomes_two_values(ask):
    (finding,) = ask("""
        @pattern("toy.make")
        def make(op, operands, rewriter):
            rewriter.replace(op, [rewriter.create("low.make", [], [I16, I16]).results])

        def more(lowering):
            lowering.converter.rule(OpaqueType)(lambda type: [I16, I16])
    """)
    assert_says(finding, "declined", "toy.twice", "does not support 1:N")
    assert "type !toy.num converts to (i16, i16)" in evidence(finding)


def test_a_silent_decline_is_called_silent(ask):
    text = '%a = "toy.make"() {seed = 3 : i8} : () -> !toy.num'
    (finding,) = ask('make = Pattern("toy.make", lambda *_: Declined(""), "shy")', text)
    assert_says(finding, "declined", "toy.make", "silently", "() -> !toy.num", "seed = 3 : i8")


def test_a_type_deep_inside_a_result(ask):
    (finding,) = ask(
        """
        @pattern("toy.make")
        def make(op, operands, rewriter):
            rewriter.replace_with_new(op, "low.make", [], [rewriter.require_type(op.result.type)])

        def more(lowering):
            converter = lowering.converter
            converter.rule(FloatType)(lambda type: Unconvertible("there is no FPU"))
            converter.rule(TupleType)(
                lambda type: converter.convert_all(type.elements) or Unconvertible("a member")
            )
        """,
        '%a = "toy.make"() : () -> tuple<i1, tuple<bf16>>',
    )
    phrases = ("convert type bf16", "inside tuple<i1, tuple<bf16>> in result #0", "no FPU")
    assert_says(finding, "unconvertible-type", "toy.make", *phrases)


def test_a_misspelled_root(ask):
    (finding,) = ask('twice = Pattern("toy.twise", twice.rewrite, "twice")')
    assert_says(
        finding, "no-pattern", "toy.twice", "rooted on 'toy.twise', which no op of this run"
    )


def test_a_pattern_that_makes_its_own_op_again(ask):
    (finding,) = ask("""
        @pattern("toy.twice")
        def twice(op, operands, rewriter):
            rewriter.replace_with_new(op, "toy.twice", operands, [I32])
    """)
    assert_says(finding, "illegal-result", "toy.twice", "bounded recursion")


def test_a_long_chain_is_cut_in_the_middle(ask):
    (finding,) = ask("""
        def link(n):
            def rewrite(op, operands, rewriter):
                rewriter.replace_with_new(op, f"toy.n{n + 1}")

            return Pattern(f"toy.n{n}" if n else "toy.use", rewrite, f"link{n}")

        use = link(0)

        def more(lowering):
            lowering.add(*map(link, range(1, 300)))
    """)
    assert_says(finding, "illegal-result", "toy.use", "298 more", "no pattern for toy.n300")
    assert len(list(finding.lines())) < 50


def test_a_full_conversion_fails_on_an_op_with_no_rule(ask):
    (finding,) = ask('SETTINGS = {"mode": "full"}')
    assert_says(finding, "no-pattern", "builtin.module", "in a full conversion")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("rewriter.replace(op, [])", "has 1 results, but got 0"),
        ("rewriter.erase(op); rewriter.erase(op)", "already replaced"),
        ("parse_type('vector<')", "cannot read 'vector<'"),
        ("raise SystemExit(3)", "SystemExit"),
    ],
)
def test_a_misuse_or_an_exception_is_a_crash_at_the_users_line(ask, body, message):
    (finding,) = ask(f'@pattern("toy.twice")\ndef twice(op, operands, rewriter):\n    {body}')
    assert_says(finding, "crash", "toy.twice", "pattern twice", message, "mine.py:22", body)
    assert "rewritedbg/" not in evidence(finding)


def test_a_crash_in_a_legality_callback(ask):
    (finding,) = ask('def more(lowering): lowering.target.dynamic("toy.use", lambda op: 1 / 0)')
    assert_says(finding, "crash", "toy.use", "legality callback", "ZeroDivisionError", "mine.py")


def test_an_illegal_product_without_rollback(ask):
    (finding,) = ask("""
        SETTINGS = {"rollback": False}

        @pattern("toy.use")
        def use(op, operands, rewriter):
            rewriter.replace_with_new(op, "other.use", operands)
    """)
    assert_says(finding, "crash", "toy.use", "could not be legalized", "no pattern for other.use")


CHECKING = """
@define_pass("only-llvm", mode="full")
def only_llvm(lowering):
    lowering.target.legal("llvm", "builtin.module", *{legal})
"""


def test_an_op_that_an_earlier_pass_silently_left_is_traced_back_to_it(tmp_path):
    patterns = (patterns_file(tmp_path, CHECKING.format(legal=[])),)
    text = "func.func private @f(tensor<3xi1>)"
    (finding,) = why(text, FUNC, "--only-llvm", patterns=patterns)
    phrases = (
        "the driver had no pattern",
        "convert-func-to-llvm was unable to convert type tensor",
    )
    assert_says(finding, "no-pattern", "func.func", *phrases)
    assert finding.cause.what == "type"


def test_a_cast_that_a_full_conversion_trips_over_is_described(tmp_path):
    patterns = (patterns_file(tmp_path, CHECKING.format(legal=["toy"])),)
    text = 'func.func @f(%i: index) {\n "toy.use"(%i) : (index) -> ()\n return\n}'
    (finding,) = why(text, FUNC, "--only-llvm", patterns=patterns)
    phrases = ("convert-func-to-llvm made it", "from i64 to index for toy.use (line 2)")
    assert_says(finding, "no-pattern", "builtin.unrealized_conversion_cast", *phrases)
