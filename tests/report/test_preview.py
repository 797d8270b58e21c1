"""The preview, worked through the answers that its own controls carry."""

import json
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.data.cases import INPUTS
from tests.data.test_files import TABLES
from threecoin.data.files import Book, Question
from threecoin.report.tables.preview import preview
from threecoin.report.tables.preview.choices import cards
from threecoin.scenes.attempts import Attempt
from threecoin.scenes.pick_model import suited_attempt
from threecoin.scenes.registry import COINS, GAUSSIANS, MODELS, STORIES
from threecoin.scenes.row_search import RowSearch
from threecoin.text import Words


class Page(HTMLParser):
    def __init__(self, attempt, language="en", search=""):
        super().__init__()
        self.answers, self.tags, self.texts = [], set(), []
        self.feed(
            preview(
                Words(language, attempt.model.name), "<i>.csv", attempt, "", RowSearch.of(attempt, search), 0
            )
        )

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.answers += [
            json.loads(value)["answer"] for _, value in attributes if (value or "").startswith('{"answer"')
        ]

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
        text for text in page.texts if text.startswith("p") or text.endswith("hidden)") or text == "Mean"
    ] == [*("p0", "p1", "p2", "Show more (497 rows hidden)", "p500", "Show more (499 rows hidden)", "Mean")]
    assert [answer for answer in page.answers if answer[-1] is True] == [
        ["rows", [1002], True],
        ["set", "header", True],
    ]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (
            "lot,bad,seen\np,3,70\nq,9,120\nr,4,80\ns,1,50",
            ["2 measurements: “bad”, “seen”", "“bad” out of “seen”", "One measurement: “bad” or “seen”"],
        ),
        ("up,down\n3,7\n9,1\n4,6\n6,4", ["Counts of two outcomes, “up” and “down”"]),
        ("mm,fish\n10.5,3\n11.5,17\n12.5,9\n13.5,12", ["The value “mm”, seen “fish” times"]),
        ("goals,games\n0,30\n1,17\n2,9\n3,5\n4,4", ["The count “goals”, seen “games” times"]),
    ],
)
def test_the_first_question_offers_a_few_layouts_that_work_in_the_files_own_words(text, titles):
    attempt = suited_attempt(COINS, Book(text), {})
    offered = [card.option for card in cards(Words(), attempt)]
    assert 2 <= len(offered) <= 3
    assert set(titles) == {option.label for option in offered[: len(titles)]}
    for option in offered:
        chosen = Attempt.make(STORIES[option.answer[1]], attempt.book, attempt.after(option.answer))
        assert chosen.reading or isinstance(chosen.problem, Question)


@pytest.mark.parametrize("text", ["id,q1,q2\na,A,B\nb,A,A\nc,B,B", (INPUTS / "only-text.csv").read_text()])
def test_a_survey_or_a_table_of_nothing_brings_no_talk_of_heads(text):
    attempt = suited_attempt(COINS, Book(text), {})
    said = " ".join(Page(attempt).texts).lower()
    assert "heads" not in said
    assert "what is one row" not in said


def test_a_layout_whose_columns_are_all_unmarked_still_has_a_title():
    attempt = Attempt.make(COINS, Book("a,b,n\n3,9,5\n8,4,7"), {"layout": "columns", "count": "n"})
    assert "? tries at one thing, added up: ?" in Page(attempt).texts


FILES = st.sampled_from(sorted(INPUTS.glob("*.[cx]*"))).map(lambda path: path.read_bytes())


@settings(max_examples=60)
@given(TABLES | FILES, st.sampled_from(MODELS), st.lists(st.integers(0, 999), min_size=4, max_size=6))
def test_any_answers_end_in_data_that_match_the_table_or_in_a_message(content, model, clicks):
    attempt = suited_attempt(model, Book(content), {})
    for click in clicks:
        answers = Page(attempt, "zh" if click % 2 else "en", "1" * (click % 3 == 0)).answers
        if answers:
            answer = answers[click % len(answers)]
            model = STORIES[answer[1]] if answer[0] == "layout" else attempt.model
            attempt = Attempt.make(model, attempt.book, attempt.after(answer))
        if reading := attempt.reading:
            assert reading.observation[reading.data.rows - reading.first_row].tolist() == list(
                range(len(reading.data))
            )
        else:
            assert attempt.problem.message(Words("zh"))
