"""What holds of colours for any input."""

import re

from hypothesis import given
from hypothesis import strategies as st

from context_gates.tokens import color
from context_gates.tokens.scan import literals
from context_gates.tokens.scan.languages import LANGUAGES

PIECES = (
    *"{}();:,'\"`\\\n <>=é🎨",
    "/*",
    "*/",
    "//",
    "${",
    "#{",
    "#fff",
    "rgb(",
    "1,2,3",
    "color",
    "url(",
    "<a ",
    "<style>",
    "<script>",
    "css`",
    "a-[",
    "]",
)
SOURCE = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@given(st.sampled_from(sorted(LANGUAGES)), SOURCE)
def test_any_source_is_scanned_and_each_literal_is_where_it_is_said_to_be(suffix, text):
    for literal in literals.find(f"a{suffix}", text):
        assert text.startswith(literal.written, literal.offset)
        assert re.fullmatch(r"#f+|rgb\(.*\)", literal.written, re.DOTALL)


@given(
    st.lists(
        st.tuples(st.booleans(), st.binary(min_size=3, max_size=3), st.text("é🎨 a", max_size=4))
    )
)
def test_colours_are_found_in_code_and_never_in_comments(items):
    for name, code in (("a.scss", "a {{ color: {} }}"), ("a.tsx", "f({{ color: '{}' }});")):
        lines = [code.format(f"#{rgb.hex()}") for _, rgb, _ in items]
        text = "".join(
            f"/* {noise} */ {line}\n" if is_code else f"// {noise} {line}\n"
            for line, (is_code, _, noise) in zip(lines, items, strict=True)
        )
        expected = [f"#{rgb.hex()}" for is_code, rgb, _ in items if is_code]
        assert [literal.written for literal in literals.find(name, text)] == expected


@given(st.binary(min_size=3, max_size=3))
def test_spellings_of_one_colour_are_equal(rgb):
    percents = " ".join(f"{channel / 2.55:.4f}%" for channel in rgb)
    spellings = (f"#{rgb.hex().upper()}ff", f"rgba{(*rgb, 1)}", f"rgb({percents})")
    assert {(each.shade, each.opacity) for each in map(color.parse, spellings)} == {
        (tuple(rgb), 255)
    }
