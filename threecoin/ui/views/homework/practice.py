"""A student's own exercises. Each number that they type is marked at once, and none is ever shown."""

from markupsafe import Markup

from threecoin.report.homework.answers import Answer, Outcome, mark_answers
from threecoin.report.homework.paper import Paper
from threecoin.scenes.homework.class_list import MAX_ID, Student, tidy
from threecoin.scenes.homework.exercises import QUESTIONS
from threecoin.scenes.homework.problems import id_key
from threecoin.scenes.homework.scenes import scene_fields
from threecoin.scenes.links import from_fields
from threecoin.text import Words
from threecoin.ui.actions import action
from threecoin.ui.markup import render
from threecoin.ui.state.visit import Visit
from threecoin.ui.views.homework.assignment import current

_LONGEST_ANSWER = 60


def show(visit: Visit) -> Markup:
    if not id_key(visit.homework.student):
        return render("homework/practice", visit, paper=None, longest_id=MAX_ID)
    paper = _paper(visit)
    answers = _marked(visit, paper)
    return render(
        "homework/practice",
        visit,
        paper=paper,
        longest_id=MAX_ID,
        typed=visit.homework.answers(paper.assignment.seed),
        answers=answers,
        verdicts={label: _verdict(visit.say, answer) for label, answer in answers.items()},
        advice={label: _advice(visit.say, answer) for label, answer in answers.items()},
        earned=sum(answer.earns for answer in answers.values()),
        solved=_solved(paper, answers),
    )


def _paper(visit: Visit) -> Paper:
    return Paper(current(visit), Student(visit.homework.student), [visit.scene.language])


def _marked(visit: Visit, paper: Paper) -> dict[str, Answer]:
    typed, labels = (
        visit.homework.answers(paper.assignment.seed),
        (q.label for q in paper.assignment.questions),
    )
    finished = {label: typed.get(label, "") * (label != visit.homework.typing) for label in labels}
    return mark_answers(paper.problems, finished)


def _verdict(say: Words, answer: Answer) -> str:
    match answer.outcome:
        case Outcome.BLANK:
            return ""
        case Outcome.WRONG:
            return say("homework.verdict.slip" if answer.slip else f"homework.verdict.{answer.miss}")
    return say(f"homework.verdict.{answer.outcome}")


def _advice(say: Words, answer: Answer) -> str:
    """It stands once under a line of boxes, however many of them it is about."""
    if answer.slip:
        return say(f"slip.{answer.slip}.hint")
    if answer.outcome == Outcome.FOLLOWS:
        return say("homework.follows")
    kind = answer.miss or answer.outcome
    return say(f"attempt.{kind}") if kind in ("coarse", "unreadable") else ""


def _solved(paper: Paper, answers: dict[str, Answer]) -> dict[str, str]:
    """The problems that watching EM could no longer give away, each with its last exercise."""
    exercises = paper.assignment.exercises
    unsolved = {
        e.problem for e in exercises for q in e.questions if answers[q.label].outcome != Outcome.RIGHT
    }
    return {exercise.problem: exercise.name for exercise in exercises if exercise.problem not in unsolved}


@action("homework-student")
def _student(visit: Visit, text: str) -> None:
    visit.homework.student, visit.homework.typing = tidy(text)[:MAX_ID], ""


@action("homework-answer")
def _answer(visit: Visit, said: list[str]) -> None:
    label, text = said
    if label in QUESTIONS:
        visit.homework.answers(current(visit).seed)[label] = text[:_LONGEST_ANSWER]
        visit.homework.typing = ""


@action("homework-typing")
def _typing(visit: Visit, said: list[str]) -> None:
    _answer(visit, said)
    visit.homework.typing = said[0]


@action("homework-watch")
def _watch(visit: Visit, problem: str) -> None:
    paper = _paper(visit)
    if problem in _solved(paper, _marked(visit, paper)):
        visit.open(from_fields(scene_fields(paper.problems, problem), visit.scene.language))
