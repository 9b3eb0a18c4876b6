import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rfyd.export.escaping import contained, literal
from rfyd.wording.prose import parser, render

READER = MarkdownIt("js-default", {"html": True})  # lets raw HTML through, as GitHub and Obsidian do
BITS = [
    *("```", "~~~", "````", "`", "``", "---", "===", "#", "## ", "> ", "- ", "1. ", "    ", "\t", "|", "| - |", "\\"),
    *("<script>", "<!--", "<pre>", "<?", "<div>", "</p>", "<", "&amp;", "[", "]", "](", ")", "[a]: b", "![", "*", "_"),
    *(
        "https://example.org",
        "<https://example.org>",
        "%%",
        "$$",
        "word",
        "Rain",
        "“",
        "雨",
        "🎲",
        " ",
        "\n",
        "\n",
        "\n\n",
    ),
]
hostile = st.lists(st.sampled_from(BITS), min_size=1, max_size=14).map("".join).filter(str.strip)


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("A *b* **c** ~~d~~", "<p>A <em>b</em> <strong>c</strong> <s>d</s></p>"),
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("one\ntwo", "<p>one<br>\ntwo</p>"),
        ("# Big\n###### Small", '<h4 aria-level="3">Big</h4>\n<h6 aria-level="3">Small</h6>'),
        ("[a](HTTPS://example.org)", '<p><a href="HTTPS://example.org">a</a></p>'),
        ("[a](mailto:a@example.org)", '<p><a href="mailto:a@example.org">a</a></p>'),
        ("![map](https://example.org/m.png)", '<p><a href="https://example.org/m.png">map</a></p>'),
        ("[![map](https://a.example)](https://b.example)", '<p><a href="https://b.example">map</a></p>'),
        ("[aside]: https://example.org", "<p>[aside]: https://example.org</p>"),
    ],
)
def test_markdown_is_rendered_tamely(markdown, html):
    assert render(markdown) == html + "\n"


@pytest.mark.parametrize(
    "address",
    ["javascript:alert(1)", "JaVa&#115;cript:x", "data:image/png;base64,AA", "file:///x", "/x", "//x", "#x", ""],
)
def test_no_other_address_is_live(address):
    html = render(f"[a]({address}) ![b]({address}) <{address}>")
    assert "<a" not in html and "<img" not in html


@pytest.mark.parametrize("marks", ["> " * 200, "- " * 200, "![" * 3000])
def test_no_word_is_lost_under_a_heap_of_marks(marks):
    assert "treasure" in render(marks + "treasure")


def test_a_table_is_aligned_by_class():
    html = render("| a | b |\n|--:|:-:|\n| 1 | 2 |")
    assert 'class="align-right"' in html and 'class="align-center"' in html and "style" not in html


@given(hostile | st.text())
def test_the_short_cut_for_plain_text_gives_what_the_parser_would(text):
    assert render(text) == parser.render(text)


@settings(max_examples=600)
@given(hostile)
@example("[a](`) <script> `")
@example("| `a | <script>` |\n| - | - |")
def test_an_entry_ends_where_it_ends(text):
    html = READER.render(f"- before\n\n{contained(text)}\n\n## Next\n\n[a] after")
    assert html.endswith("<h2>Next</h2>\n<p>[a] after</p>\n")
    assert not re.search(r"<script|<!--|<\?|<div|<h[13]>", html) and html.count("<h2>") == 1


@pytest.mark.parametrize(
    "text",
    [
        "A *b* `<c>` [d](https://example.org) <https://example.org> <i>e</i>",
        "one\ntwo\\\nthree",
        "Title\n---\nText\n\n---\n\n> ## Quoted\n> more",
        "```html\n<b>left open",
        "- a\n  ```\n  <b>\n- c",
        "| a | b |\n|---|---|\n| <b> | `c` |",
        "[aside]: hush\n\n100%% and $$5",
    ],
)
def test_an_entry_reads_in_a_markdown_file_as_it_does_in_the_journal(text):
    assert READER.render(contained(text) + "\n") == str(render(text + "\n")).replace(' aria-level="3"', "")


def test_obsidian_keeps_its_links_and_opens_no_comment_or_formula():
    assert contained("See [[Vane]] #clue %% $$") == r"See [[Vane]] #clue \%\% \$\$"


@settings(max_examples=400)
@given(hostile)
def test_a_name_stays_text(name):
    (_, inline, _) = READER.parse(literal(name))
    assert [(each.type, each.content) for each in inline.children] == [("text", " ".join(name.split()))]


def test_a_table_is_padded_only_while_most_of_it_was_typed():
    def head(columns):
        return "|" + "a|" * columns + "\n|" + "-|" * columns + "\n"

    assert render(head(3) + "|x|\n" * 10).count("<td>") == 30
    assert render(head(100) + ("|" + "x|" * 99 + "\n") * 5).count("<td>") == 500
    ragged = render(head(100) + "|x|\n" * 600)
    assert "<table" not in ragged and ragged.count("|x|") == 600
