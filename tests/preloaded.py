"""What each notebook's process starts with: the slow imports done, and the compiled engine loaded."""

import execnb.shell  # noqa: F401
import matplotlib.pyplot  # noqa: F401
import pytest  # noqa: F401
import scipy.stats  # noqa: F401

import mvsr.estimators.regressor

mvsr.search(mvsr.datasets.example("absorbance"), max_evaluations=1, progress=False).best.report()
