"""A file as it was read: its table, the part of each column, the rows left out, and what is to be asked."""

from markupsafe import Markup

from threecoin.data.files import Note, Question
from threecoin.data.files.table import ROLES, as_list
from threecoin.data.symbols import shortened
from threecoin.report.markup import render
from threecoin.report.tables.preview import choices
from threecoin.report.tables.preview.rows import Row, rows_on_show
from threecoin.scenes.attempts import ASKS_LAYOUT, Attempt
from threecoin.scenes.row_search import RowSearch
from threecoin.scenes.suitability import alternative
from threecoin.text import Words

_MOST_COLUMNS = 120
_SHORT_TABLE = 12  # rows, among which there is nothing to search for


def preview(say: Words, name: str, attempt: Attempt, summary: str, search: RowSearch, serial: int) -> Markup:
    """An answer to the question comes back with the `serial`, so that it cannot pass for the next one's."""
    problem = attempt.problem
    question = problem if isinstance(problem, Question) else None
    where = problem.details if problem else {}
    roles = {name: role for role in ("label", *ROLES) for name in as_list(attempt.choices.get(role)) if name}
    names = list(attempt.columns)
    names = names[:_MOST_COLUMNS] + [n for n in names[_MOST_COLUMNS:] if shortened(n) == where.get("column")]
    rows, hidden_below = rows_on_show(attempt, names, search)
    asks_layout = question is not None and question.code in ASKS_LAYOUT
    other = alternative(attempt)
    reason = say(f"picked.{attempt.model.name}", name=say(f"model.{attempt.model.name}"))
    return render(
        "preview",
        say=say,
        name=name,
        summary=summary,
        serial=serial,
        reason=reason if attempt.picked and attempt.reading else "",
        instead=other and (say(f"instead.{other.layout}"), ["layout", other.model.name, other.layout]),
        problem=problem,
        question=question and choices.wording(say, question),
        cards=choices.cards(say, attempt) if asks_layout else [],
        answers=choices.answers(say, attempt, question) if question and not asks_layout else [],
        asks_number=question is not None and question.code == "which_tosses",
        tosses=choices.tosses_given(attempt),
        columns=[
            (n, roles.get(n, "ignore"), choices.roles(say, attempt, n, roles.get(n, "ignore"))) for n in names
        ],
        more_columns=len(attempt.columns) - len(names),
        rows=rows,
        hidden_below=hidden_below,
        search=search if attempt.columns.height > _SHORT_TABLE and not attempt.is_partial else None,
        is_partial=attempt.is_partial,
        bad=(where.get("row"), next((n for n in names if shortened(n) == where.get("column")), None)),
        notes=[note.message(say) for note in attempt.notes if not _is_shown(note, rows)],
        settings=choices.settings(say, attempt),
    )


def _is_shown(note: Note, rows: list[Row]) -> bool:
    """Whether the struck-out rows say all that the note would."""
    struck = [row.number for row in rows if row.left_out]
    return 0 < len(note.rows) <= len(struck) and set(note.rows.tolist()) <= set(struck)
