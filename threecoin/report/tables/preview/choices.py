"""What the preview lets the user choose. Each option carries the answer that `Attempt.after` takes."""

from typing import Any, NamedTuple

import numpy as np

from threecoin.data.files import Question, Reading
from threecoin.data.files.grid import HEAD_ROWS
from threecoin.data.files.table import MAIN_ROLES, ROLES, as_list
from threecoin.data.files.vocabulary import MISSING, plain
from threecoin.data.symbols import shortened
from threecoin.scenes.attempts import ASKS_LAYOUT, Attempt, reader_of
from threecoin.scenes.layout_offers import Offer, layout_offers
from threecoin.scenes.suitability import Suits
from threecoin.text import Words

_MOST_CARDS, _MOST_ANSWERS, _MOST_NAMED = 3, 120, 3
_SECOND_ROLE = {"counts": "tosses", "tails": "tails", "frequencies": "count", "event_frequencies": "count"}
_ENCODINGS = ("utf-8", "gb18030", "cp1252", "big5", "shift_jis", "cp1250", "cp1251", "utf-16le")


class Option(NamedTuple):
    label: str
    answer: list[Any]
    chosen: bool = False


class Menu(NamedTuple):
    name: str
    label: str
    options: list[Option]


class Card(NamedTuple):
    option: Option
    model: str
    table: list[list[str]]  # the names of the columns that it uses, and their first cells


def wording(say: Words, question: Question) -> str:
    if question.code.startswith("unknown"):
        return question.message(say)
    return say(
        "ask.which_layout" if question.code in ASKS_LAYOUT else f"ask.{question.code}", **question.details
    )


def _title(say: Words, layout: str, columns: dict[str, list[str]]) -> str:
    """A layout in the file's own words. A question mark stands for a column that is yet to be chosen."""

    def named(*roles: str) -> list[str]:
        names = [name for role in roles for name in columns.get(role, ())]
        return [say("offer.quoted", name=shortened(name, 20)) for name in names] or ["?"]

    main, second = named(*MAIN_ROLES), named(_SECOND_ROLE.get(layout, ""))[0]
    if "columns" in columns:
        listed = say("offer.span", a=main[0], b=main[-1]) if len(main) > _MOST_NAMED else main
        return say(f"offer.{layout}", a=listed, n=len(main))
    either = say("offer.or", a=main[:-1], b=main[-1]) if len(main) > 1 else main[0]
    if layout == "counts" and "tosses" not in columns:
        return say("offer.counts_of_one_total", a=either)
    return say(f"offer.{layout}", a=either, b=second, n="?")


def _option(say: Words, offer: Offer) -> Option:
    return Option(
        _title(say, offer.layout, offer.columns), ["layout", offer.model.name, offer.layout, offer.roles]
    )


def _offers(attempt: Attempt) -> list[Offer]:
    return layout_offers(attempt.book, attempt.about_the_sheet, attempt.model) if attempt.columns else []


def cards(say: Words, attempt: Attempt) -> list[Card]:
    """The best few layouts. One that suits poorly is shown only to leave a choice."""
    offers, found = _offers(attempt), []
    good = [offer for offer in offers if offer.suits > Suits.POOR]
    for offer in (good if len(good) > 1 else offers[:2])[:_MOST_CARDS]:
        names = [name for names in offer.columns.values() for name in names][:_MOST_NAMED]
        columns = [[name, *attempt.columns.at(name, range(min(attempt.columns.height, 2)))] for name in names]
        table = [[shortened(cell.strip(), 12) for cell in row] for row in zip(*columns, strict=True)]
        found.append(Card(_option(say, offer), say(f"model.{offer.model.name}"), table))
    return found


def _layouts(say: Words, attempt: Attempt) -> list[Option]:
    """The one in use, with its columns as they are now, and the others that the table supports."""
    layout = attempt.choices.get("layout")
    others = [offer for offer in _offers(attempt) if (offer.model, offer.layout) != (attempt.model, layout)]
    options = [_option(say, offer) for offer in others]
    if layout and attempt.roles:
        options.insert(
            0, Option(_title(say, layout, attempt.roles), ["layout", attempt.model.name, layout], True)
        )
    return options


def answers(say: Words, attempt: Attempt, question: Question) -> list[Option]:
    keyword, options, code = question.keyword, question.options, question.code
    match code:
        case "which_row" | "which_totals":
            rows = list(map(int, options[0].split(",")))[: 1 if code == "which_row" else None]
            form = "row" if len(rows) == 1 else "rows"
            return [
                Option(say(f"answer.{form}_{use}"), ["rows", rows, use == "data"])
                for use in ("summary", "data")
            ]
        case "survey_weights":
            return [Option(say("answer.without_weights"), ["role", options[0], "ignore"])]
        case "which_columns" | "which_measurements":
            marked = attempt.choices.get("columns")
            return [Option(say("answer.marked"), ["set", keyword, marked])] if marked else []
        case "which_header" | "which_decimal" | "which_comma" | "which_empty":
            return [Option(say(f"answer.{code}.{i}"), ["set", keyword, one]) for i, one in enumerate(options)]
        case "which_frequency" | "which_exposure" | "which_group" | "zeros_lost":
            return [
                Option(
                    say(f"answer.{code}.{'yes' if one else 'no'}", name=shortened(one)), ["set", keyword, one]
                )
                for one in options
            ]
        case "unknown_column":
            return []
    return [Option(shortened(option), ["set", keyword, option]) for option in options[:_MOST_ANSWERS]]


def tosses_given(attempt: Attempt) -> str | None:
    """The one number that the user gave for all rows, or "" if they said that there is none."""
    tosses = attempt.choices.get("tosses")
    return str(tosses) if tosses == "" or isinstance(tosses, int) else None


def roles(say: Words, attempt: Attempt, name: str, current: str) -> list[Option]:
    """Empty until it is known what a row is."""
    layouts = [one for one in reader_of(attempt.model).layouts if one.name == attempt.choices.get("layout")]
    found = [role for layout in layouts for role in (*layout.roles, "count") if role in ROLES]
    found += ["label", "ignore"] * bool(found)
    return [Option(say(f"role.{role}"), ["role", name, role], role == current) for role in found]


def settings(say: Words, attempt: Attempt) -> list[Menu]:
    """A menu for each answer that is not about one column or one row."""
    choices, book, menus = attempt.choices, attempt.book, []
    question = attempt.problem if isinstance(attempt.problem, Question) else None

    def offer(keyword: str, labels: dict[Any, str], current: object) -> None:
        options = [
            Option(label, ["set", keyword, value], value == current) for value, label in labels.items()
        ]
        if not (question and question.keyword == keyword):
            menus.append(Menu(keyword, say(f"setting.{keyword}"), options))

    on_cards = len(cards(say, attempt)) if question and question.code in ASKS_LAYOUT else 0
    layouts = _layouts(say, attempt)[on_cards:]
    if not all(option.chosen for option in layouts) and (on_cards or "layout" in choices):
        menus.append(Menu("layout", say("setting.other_layout" if on_cards else "setting.layout"), layouts))
    if attempt.reading and len(outcomes := _outcomes(attempt.reading)) == 2:
        offer("heads_value", outcomes, plain(attempt.reading.heads_name or str(say("term.heads"))))
    if len(book.sheet_names) > 1:
        offer("sheet", {name: shortened(name) for name in book.sheet_names}, choices.get("sheet"))
    if attempt.columns or "header" in choices:
        offer("header", {True: say("setting.names"), False: say("setting.data")}, choices.get("header"))
    if "decimal" in choices:
        offer("decimal", {".": "1,234.5", ",": "1.234,5"}, choices["decimal"])
    if "empty" in choices:
        offer("empty", {use: say(f"setting.empty_{use}") for use in ("no", "missing")}, choices["empty"])
    if any(note.code.startswith("hidden") for note in attempt.notes):
        uses = {use: say(f"setting.hidden_{use}") for use in ("keep", "skip")}
        offer("hidden", uses, choices.get("hidden", "keep"))
    if encoding := choices.get("encoding") or book.encoding.replace("gb2312", "gb18030"):
        known = {name: say(f"encoding.{name}") for name in _ENCODINGS}
        offer("encoding", known | {encoding: known.get(encoding, encoding.upper())}, encoding)
    return menus


def _outcomes(reading: Reading[Any]) -> dict[str, str]:
    """How the first cells spell their outcomes."""
    if reading.choices["layout"] == "measurements":
        return {}
    names = [*as_list(reading.choices.get("outcome")), *as_list(reading.choices.get("columns"))]
    used = np.flatnonzero(reading.observation[:HEAD_ROWS] >= 0)
    cells = {
        cell for name in names[:10] if name in reading.columns for cell in reading.columns.at(name, used)
    }
    return {plain(cell): shortened(cell.strip()) for cell in sorted(cells) if plain(cell) not in MISSING}
