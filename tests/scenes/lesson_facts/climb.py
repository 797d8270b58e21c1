from tests import textbook
from tests.scenes.lesson_facts.q import BOOK, q


def log_likelihood(p):
    return textbook.coin_log_likelihood(BOOK, 1, 0.4, p, 0.7)


def step(p):
    return textbook.coin_step(BOOK, 1, 0.4, p, 0.7)[1]


def facts(query):
    return {
        "bound_gain": q(BOOK, step(0.9), 0.9) - q(BOOK, 0.9, 0.9),
        "gain": log_likelihood(step(0.9)) - log_likelihood(0.9),
    }


def right_choices(place, query):
    extra = round(facts(query)["gain"] - facts(query)["bound_gain"], 4)
    return {"Less than that": extra < 0, "Exactly that": extra == 0, "More than that": extra > 0}
