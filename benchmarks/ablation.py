"""What `best` would be without each term of the criterion, among the formulas that a search kept."""

from dataclasses import replace

import numpy as np

import mvsr
from mvsr.selection.complexity import complexity_of
from mvsr.selection.criterion import total

WHOLE = "nothing"


def _scores(fit: mvsr.Fit, criterion) -> dict[str, float]:
    terms, weight = criterion.terms(fit), criterion.hearing.weight
    score, term = total(terms)[0], terms[0]
    written = complexity_of(fit.program, len(fit.views.inputs))
    view_weight, weighted = criterion.hearing.view_weight, term["residuals"] + term["streaks"] + term["wildness"]
    per_value = view_weight * fit.n_params * np.log(criterion.hearing.data.spans["rows"]).sum() / 2
    return {
        WHOLE: score,
        **{name: score - term[name] for name in ("units", "digits", "streaks", "wildness", "signal")},
        "population (BIC instead)": score - term["values"] + per_value,
        "operator counts (2 nats a node instead)": score
        + (not fit.law) * (2 * fit.size + 3 * (fit.size > 1) - written),
        "names": total(criterion.terms(replace(fit, complexity=written, law=None)))[0],
        "second payment for streaks": total(criterion.terms(replace(fit, law=fit.law or True)))[0],
        "cap on observations": score
        - term["signal"]
        + weighted * (1 / weight - 1)
        + term["values"] * (1 / view_weight - 1),
    }


def bests(result: mvsr.SearchResult) -> dict[str, mvsr.Fit]:
    """The best of the front and the top 25, by what is left out."""
    fits = list(dict.fromkeys([*result.top(25), *result.front]))
    with result._finisher() as finisher:
        scores = [_scores(fit, finisher.criterion) for fit in fits]
    credits = [fit.score - each[WHOLE] for fit, each in zip(fits, scores, strict=True)]  # From a better twin
    chosen = {name: fits[np.argmin(np.add([each[name] for each in scores], credits))] for name in scores[0]}
    return chosen | {WHOLE: result.best}
