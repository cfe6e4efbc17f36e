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
      - section: API
        contents:
          - section: Searching and fitting
            contents:
              - api/searching.ipynb
              - api/results.ipynb
              - api/fitting.ipynb
              - api/fits.ipynb
              - api/model.ipynb
              - api/parametrizing.ipynb
              - api/settings.ipynb
              - api/objectives.ipynb
              - api/uncertainty.ipynb
              - api/estimators.ipynb
              - api/cli.ipynb
          - section: Data
            contents:
              - api/reading.ipynb
              - api/views.ipynb
              - api/tables.ipynb
              - api/datasets.ipynb
              - api/preprocessing.ipynb
              - api/synthetic.ipynb
          - section: Output
            contents:
              - api/plots.ipynb
              - api/display.ipynb
              - api/storage.ipynb
              - api/files.ipynb
          - section: Formulas
            contents:
              - api/operators.ipynb
              - api/formulas.ipynb
              - api/programs.ipynb
              - api/tidying.ipynb
              - api/identifiability.ipynb
          - section: Boosting and statistics
            contents:
              - api/boosting.ipynb
              - api/protected.ipynb
              - api/stats.ipynb
              - api/experiments.ipynb
              - api/crossval.ipynb
              - api/grid.ipynb
              - api/threads.ipynb
          - section: Engines
            contents:
              - api/engines/native.ipynb
              - api/engines/evolution.ipynb
              - api/engines/archive.ipynb
              - api/engines/breeding.ipynb
              - api/engines/variation.ipynb
              - api/engines/algebra.ipynb
              - api/engines/rules.ipynb
              - api/engines/racing.ipynb
              - api/engines/poles.ipynb
              - api/engines/guessing.ipynb
              - api/engines/solver.ipynb
              - api/engines/sharing.ipynb
              - api/engines/multistart.ipynb
              - api/engines/rounds.ipynb
              - api/engines/derivatives.ipynb
              - api/engines/machine.ipynb
              - api/engines/elementary.ipynb
              - api/engines/packing.ipynb
              - api/engines/budget.ipynb
              - api/engines/jit.ipynb
              - api/engines/operon.ipynb
