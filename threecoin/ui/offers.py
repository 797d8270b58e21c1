"""Data that a view offers in place of those on show."""

from threecoin.scenes.sources import Simulated, usual_simulation
from threecoin.ui.state.visit import Visit


def simulation_for(visit: Visit) -> Simulated:
    """The user's own simulation, as far as it suits the start's K."""
    model, k, source = visit.scene.model, visit.setup.components, visit.scene.source
    plan = (
        source
        if isinstance(source, Simulated)
        else visit.drafts.simulations.get(model.name, usual_simulation(model))
    )
    return plan if plan.components(model) == k else plan.respaced(model, k)
