"""SCIP, set up for small programs. Import this on first use, as SCIP is slow to load."""

import time

from pyscipopt import SCIP_PARAMSETTING, Model

_SLICE = 0.2  # seconds after which SCIP hands back, so that Python sees a Ctrl-C


def new_model() -> Model:
    """A silent maximisation, without the stages that cost more than they save at this size."""
    model = Model()
    model.hideOutput()
    for turn_off in (model.setPresolve, model.setHeuristics, model.setSeparating):
        turn_off(SCIP_PARAMSETTING.OFF)
    model.setParam("misc/catchctrlc", False)
    model.setParam("misc/transorigsols", False)
    model.setParam("limits/maxorigsol", 0)
    model.setMaximize()
    return model


def optimize(model: Model, deadline: float) -> tuple[str, bool]:
    """Solve until a deadline by ``time.monotonic``. Returns the status, and if it has a point."""
    status = "timelimit"
    while status == "timelimit" and (seconds := deadline - time.monotonic()) > 0:
        model.setParam("limits/time", model.getSolvingTime() + min(seconds, _SLICE))
        model.optimizeNogil()
        status = model.getStatus()
    found = status != "infeasible" and model.getStatus() != "unknown" and model.getNSols() > 0
    return status, found
