"""The page's own templates, which see the visit and can use those of report/."""

from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup

from threecoin.report import markup
from threecoin.ui.state.visit import Visit

templates = markup.templates.overlay(
    loader=ChoiceLoader([PackageLoader("threecoin", f"{package}/templates") for package in ("ui", "report")])
)
templates.globals["formula"] = markup.formula


def render(template: str, visit: Visit, **values: object) -> Markup:
    known = {"visit": visit, "scene": visit.scene, "choices": visit.choices, "say": visit.say}
    return Markup(templates.get_template(f"{template}.html").render(known | values))


def error_at(visit: Visit, place: str) -> Markup:
    """What `Visit.reporting(place)` has kept."""
    error = visit.errors.get(place)
    return markup.note(error.message(visit.say), "error") if error else Markup()
