"""SyRBo on the PMLB sets, with shared folds.

claim: the paper's comparison with gplearn, on every tenth set, by size, of those with at most 250 rows.
all:   native stages against pyoperon at equal time, and two standard regressors, on all 98 sets.
--full runs the paper's whole protocol: 30 repeats of five folds, on all 98 sets.
"""

from functools import partial

from common import grid_parser, write_table
from pyoperon.sklearn import SymbolicRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from mvsr import MultiViewRegressor, SyRBoRegressor, datasets
from mvsr.crossval import score_fold
from mvsr.experiments import run_grid
from mvsr.protected import paper_learner

SECONDS = 2


NATIVE = SyRBoRegressor(MultiViewRegressor(time_limit=SECONDS / 3))  # Three stages, and every other default
PAPER_PROTOCOL = {
    "SyRBo": SyRBoRegressor(n_stages=5),
    "gplearn, 4 operators": paper_learner(function_set=("add", "sub", "mul", "div")),
    "gplearn, same budget": paper_learner(population_size=1000),
    "native SyRBo, normalised rows": NATIVE,
}
PARTS = {
    "claim": {name: make_pipeline(Normalizer(), model) for name, model in PAPER_PROTOCOL.items()}
    | {"native SyRBo": NATIVE},
    "all": {
        "native SyRBo": NATIVE,
        "pyoperon": SymbolicRegressor(
            "add,sub,mul,div,sin,cos,exp,log,sqrt,square,tanh,constant,variable",
            population_size=500,
            generations=10**6,
            max_evaluations=10**9,
            optimizer_iterations=5,
            max_time=SECONDS,
        ),
        "linear": LinearRegression(),
        "gradient boosting": HistGradientBoostingRegressor(),
    },
}

if __name__ == "__main__":
    parser = grid_parser(__doc__, seeds=5)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--only-native", action="store_true", help="keep the stored rows of the other methods")
    parser.add_argument("--n-jobs", type=int, default=-1)
    options = parser.parse_args()
    sets = {name: datasets.load("pmlb", name)[name] for name in datasets.names("pmlb")}
    if options.part == "claim" and not options.full:
        small = sorted((len(view), name) for name, view in sets.items() if len(view) <= 250)
        sets = {name: sets[name] for _, name in small[::10]}
    methods = {name: partial(score_fold, estimator=model) for name, model in PARTS[options.part].items()}
    methods = {name: method for name, method in methods.items() if "native" in name or not options.only_native}
    table = run_grid(methods, sets, 150 if options.full else options.seeds, options.cells / "boosting", options.n_jobs)
    write_table(table, f"boosting_{options.part}", ["method"] * options.only_native)
