from math import nan

from markdown_it import MarkdownIt
from reports.pages import Parsed

from egg_numerals.reports.tables import Estimate, Table

TABLE = Table(
    ["name", "n", "acc"],
    [
        ["漢字", 10, Estimate(0.5, -0.25, 0.75)],
        ["b", 1, Estimate(-0.0001, nan, nan)],
        ["c", 2, Estimate(150.4, 99.6, 200.0)],
        ["d", 0, None],
    ],
    "Means.",
    digits=2,
)


def test_text():
    assert TABLE.text().splitlines() == [
        "name      n                 acc",
        "------  ---  ------------------",
        "漢字     10  0.50 [-0.25, 0.75]",
        "b         1                0.00",
        "c         2      150 [100, 200]",
        "d         0                 n/a",
        "Means.",
    ]


def test_latex():
    lines = [" ".join(line.split()) for line in TABLE.latex().splitlines()]
    assert lines[:4] == ["% Means.", r"\begin{tabular}{lrr}", r"\toprule", r"name & n & acc \\"]
    assert lines[5] == r"漢字 & 10 & 0.50 [$-$0.25, 0.75] \\"
    assert lines[-2:] == [r"\bottomrule", r"\end{tabular}"]


def test_text_survives_a_markdown_renderer():
    texts = ["a|b", "<b>x</b>", "*a* _b_ `c` ~~d~~", "[x](y)", "max_len", "&amp; \\"]
    table = Table(["head"], [[text] for text in texts])
    html = MarkdownIt().enable(["table", "strikethrough"]).render(table.markdown())
    assert Parsed(html).texts == ["head", *texts]
    assert "max_len" in table.markdown()


def test_text_is_no_latex_command():
    latex = Table(["a"], [[r"[\input{x}] 5% $_&#"]], "two\nlines").latex()
    assert r"{[}\textbackslash{}input\{x\}{]} 5\% \$\_\&\#" in latex
    assert latex.startswith("% two\\nlines\n")


def test_text_cannot_drive_the_terminal():
    assert Table(["a"], [["\x1b[2J\n"]]).text().splitlines()[2] == r"\x1b[2J\n"
