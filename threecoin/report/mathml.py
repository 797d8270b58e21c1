"""Our own LaTeX, never a user's, as MathML that is spaced as TeX would space it."""

import re

_FUNCTION = r"<mi>(?:log|ln|exp)</mi>"
_THIN = '<mspace width="0.167em"/>'
_TIGHT = '<mo lspace="0" rspace="0">'
_SPACING = (
    # A function's name stands apart from a factor before it, and from an argument that has no brackets.
    (rf"(</m[in]>|</msu[bp]>|&#x00029;</mo>)(?={_FUNCTION})", rf"\1{_THIN}"),
    (rf"({_FUNCTION})(?!(?:<mrow>)?<mo [^>]*>&#x00028;)", rf"\1{_THIN}"),
    # A sign, a slash and the bars of a determinant are close to what they belong to.
    (r"((?:<mo>&#x0003D;|&#x00028;|&#x0002C;)</mo>)<mo>(?=&#x02212;)", rf"\1{_TIGHT}"),
    (r"<mo>(?=&#x0002F;)", _TIGHT),
    (r'<mo stretchy="false">(?=&#x0007C;)', '<mo stretchy="false" lspace="0" rspace="0">'),
)


def lines_of(latex: str) -> list[str]:
    """latex2mathml lacks `aligned` and `\\arg`, so each line is set by itself."""
    plain = re.sub(r"\\(?:begin|end){aligned}|&", "", latex).replace(r"\arg", r"\mathrm{arg}\,")
    return [_set(line) for line in re.split(r"\\\\(?:\[\S+?])?", plain) if line.strip()]


def _set(line: str) -> str:
    from latex2mathml.converter import convert  # which is slow to load

    mathml = convert(rf"\displaystyle {line}")
    for pattern, spaced in _SPACING:
        mathml = re.sub(pattern, spaced, mathml)
    return mathml
