website:
  sidebar:
    contents:
      - index.ipynb
      - guide/tutorial.ipynb
      - section: How to
        contents:
          - guide/files.ipynb
          - guide/shared.ipynb
          - guide/noise.ipynb
          - guide/knowledge.ipynb
          - guide/validation.ipynb
          - guide/reporting.ipynb
          - guide/scikit_learn.ipynb
          - guide/operon.ipynb
      - section: The papers
        contents:
          - papers/synthetic.ipynb
          - papers/chemistry.ipynb
          - papers/finance.ipynb
          - papers/astrophysics.ipynb
          - papers/boosting.ipynb
      - guide/benchmarks.ipynb
      - guide/limits.ipynb
      - guide/other_tools.ipynb
      - section: Reference
        contents:
          - reference/searching.ipynb
          - reference/fitting.ipynb
          - reference/formulas.ipynb
          - reference/data.ipynb
          - reference/plots.ipynb
          - reference/estimators.ipynb
          - reference/statistics.ipynb
      - section: Internals
        contents:
          - section: Views
            contents:
              - api/views/containers.ipynb
              - api/views/grouping.ipynb
              - api/views/reading.ipynb
              - api/views/tables.ipynb
          - section: Formulas
            contents:
              - api/formulas/identifiability.ipynb
              - api/formulas/model.ipynb
              - api/formulas/parametrizing.ipynb
              - api/formulas/programs.ipynb
              - api/formulas/text.ipynb
              - api/formulas/tidying.ipynb
          - section: Kernels
            contents:
              - api/kernels/derivatives.ipynb
              - api/kernels/elementary.ipynb
              - api/kernels/interpreter.ipynb
              - api/kernels/intervals.ipynb
              - api/kernels/jit.ipynb
              - api/kernels/packing.ipynb
          - section: Fitting
            contents:
              - api/fitting/aggregates.ipynb
              - api/fitting/fitter.ipynb
              - api/fitting/interface.ipynb
              - api/fitting/joint.ipynb
              - api/fitting/likelihoods.ipynb
              - api/fitting/result.ipynb
              - api/fitting/rounds.ipynb
              - api/fitting/solver.ipynb
              - api/fitting/starts.ipynb
              - api/fitting/uncertainty.ipynb
          - section: Selection
            contents:
              - api/selection/comparison.ipynb
              - api/selection/criterion.ipynb
          - section: Searching
            contents:
              - api/searching/budget.ipynb
              - api/searching/interface.ipynb
              - api/searching/operon.ipynb
              - api/searching/options.ipynb
              - api/searching/result.ipynb
              - api/searching/storage.ipynb
          - section: The native engine
            contents:
              - api/searching/native/algebra.ipynb
              - api/searching/native/archive.ipynb
              - api/searching/native/breeding.ipynb
              - api/searching/native/engine.ipynb
              - api/searching/native/evolution.ipynb
              - api/searching/native/racing.ipynb
              - api/searching/native/rules.ipynb
              - api/searching/native/variation.ipynb
          - section: Estimators
            contents:
              - api/estimators/boosting.ipynb
              - api/estimators/regressor.ipynb
          - section: Around the core
            contents:
              - api/arrays.ipynb
              - api/cli.ipynb
              - api/crossval.ipynb
              - api/datasets.ipynb
              - api/display.ipynb
              - api/experiments.ipynb
              - api/files.ipynb
              - api/grid.ipynb
              - api/operators.ipynb
              - api/plots.ipynb
              - api/preprocessing.ipynb
              - api/protected.ipynb
              - api/stats.ipynb
              - api/synthetic.ipynb
              - api/threads.ipynb
