from threecoin.report.lessons.board import Board


def board(lesson, place, language="en", asking=False, **turned):
    """What a step's picture is drawn from, with some knobs turned."""
    return Board.at(lesson, place, language, turned, asking)
