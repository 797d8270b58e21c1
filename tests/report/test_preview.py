"""The preview, worked through the answers that its own controls carry."""

import json
from html.parser import HTMLParser

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.data.cases import INPUTS
from tests.data.test_files import TABLES
from threecoin.data.files import Book
from threecoin.report.tables.preview import preview
from threecoin.scenes.attempts import Attempt, reader_of
from threecoin.scenes.registry import COINS, GAUSSIANS, MODELS, STORIES
from threecoin.text import Words


class Page(HTMLParser):
    def __init__(self, attempt, language="en", all_rows=False):
        super().__init__()
        self.answers, self.tags, self.texts = [], set(), []
        self.feed(preview(Words(language), "<i>.csv", attempt, "", all_rows, 0))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.answers += [json.loads(value)["answer"] for name, value in attributes if name == "data-value"]

    def handle_data(self, text):
        self.texts += [text.strip()] * bool(text.strip())


def test_cells_and_names_stay_text():
    text = 'heads,tosses,<img src=x>\n1,2,"<b>""a\'</b>"\n2,2,<script>'
    page = Page(Attempt.make(COINS, Book(text), {}))
    assert not page.tags & {"img", "b", "script", "i"}
    assert {"<i>.csv", "<img src=x>", "<b>\"a'</b>", "<script>"} <= set(page.texts)
    assert ["role", "<img src=x>", "ignore"] in page.answers


def test_a_long_table_shows_its_first_rows_and_those_left_out():
    text = "name,x\n" + "".join(f"p{i},{'' if i == 500 else i / 8}\n" for i in range(1000)) + "Mean,62"
    page = Page(Attempt.make(GAUSSIANS, Book(text), {}))
    assert [
        text for text in page.texts if text.startswith("p") or text.endswith("rows") or text == "Mean"
    ] == [*("p0", "p1", "p2", "497 more rows", "p500", "499 more rows", "Mean")]
    assert [answer for answer in page.answers if answer[-1] is True] == [
        ["row", 1002, True],
        ["set", "header", True],
    ]


def test_the_first_question_offers_the_layouts_of_every_model():
    page = Page(Attempt.make(GAUSSIANS, Book("a,b\n3,7\n9,2"), {}))
    offered = [answer[1:] for answer in page.answers if answer[0] == "layout"]
    assert offered[0] == ["gaussians", "values"]
    assert len(offered) == sum(len(reader_of(model).layouts) for model in MODELS)


FILES = st.sampled_from(sorted(INPUTS.glob("*.[cx]*"))).map(lambda path: path.read_bytes())


@settings(max_examples=120)
@given(TABLES | FILES, st.sampled_from(MODELS), st.lists(st.integers(0, 999), min_size=4, max_size=6))
def test_any_answers_end_in_data_that_match_the_table_or_in_a_message(content, model, clicks):
    attempt = Attempt.make(model, Book(content), {})
    for click in clicks:
        answers = Page(attempt, "zh" if click % 2 else "en", click % 3 == 0).answers
        answer = answers[click % len(answers)]
        if answer[0] not in ("close", "all_rows"):
            model = STORIES[answer[1]] if answer[0] == "layout" else model
            attempt = Attempt.make(model, attempt.book, attempt.after(answer))
        if reading := attempt.reading:
            assert reading.observation[reading.data.rows - reading.first_row].tolist() == list(
                range(len(reading.data))
            )
        else:
            assert attempt.problem.message(Words("zh"))
