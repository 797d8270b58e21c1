import pytest

from threecoin.model.errors import InputError
from threecoin.scenes.links import from_query
from threecoin.scenes.registry import MODELS


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_a_link_with_too_many_components_names_the_limit(model):
    length = model.family.form_for(3).length(11, min(6, model.widths[-1]))
    start = ",".join(["0.0909"] * 11 + ["0.5"] * (length - 11))
    for fields in {"start": start}, {"k": "11"}:
        with pytest.raises(InputError, match="11 components, and the limit is 10"):
            from_query({"model": model.name, **fields})
