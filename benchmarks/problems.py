"""The ten problems on which engines are compared, with the caps that every engine gets."""

from typing import Any

from mvsr import datasets, synthetic

OPERATORS = ["+", "-", "*", "/", "exp", "log", "sqrt", "abs", "pow", "square"]
MEASURED_CAPS = {
    "absorption": 3,
    "supernovae": 4,
    "finance": 3,
    "enzyme": 2,
    "pipe_friction": 4,
    "galaxies": 3,
    "networks": 3,
}
SYNTHETIC_SIZES = {"f1": 17, "f2": 25, "f3": 25}


def peer_problems() -> dict[str, dict[str, Any]]:
    """The arguments of `search` for each problem. Each view is divided by its largest |y|."""
    measured = {
        name: {"views": datasets.load(name).scaled(), "operators": OPERATORS, "max_size": 20, "max_params": cap}
        for name, cap in MEASURED_CAPS.items()
    }
    return measured | {
        name: {
            "views": synthetic.benchmark(name).scaled(),
            "operators": synthetic.paper_operators(name),
            "max_size": size,
            "max_params": synthetic.PARAMETER_COUNTS[name],
        }
        for name, size in SYNTHETIC_SIZES.items()
    }
