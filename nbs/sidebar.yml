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
          - guide/operators.ipynb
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
          - reference/operators.ipynb
          - reference/data.ipynb
          - reference/plots.ipynb
          - reference/estimators.ipynb
          - reference/statistics.ipynb
          - reference/command.ipynb
      - section: Internals
        contents:
          - section: Foundations
            contents:
              - api/operators.ipynb
              - api/arrays.ipynb
              - api/loops.ipynb
              - api/rebinding.ipynb
              - api/declaring.ipynb
              - api/files.ipynb
              - api/threads.ipynb
          - section: Views
            contents:
              - api/views/containers.ipynb
              - api/views/tables.ipynb
              - api/views/grouping.ipynb
              - api/views/reading.ipynb
          - section: Formulas
            contents:
              - api/formulas/programs.ipynb
              - api/formulas/text.ipynb
              - api/formulas/definitions.ipynb
              - api/formulas/model.ipynb
              - api/formulas/records.ipynb
              - api/formulas/algebra.ipynb
              - api/formulas/merging.ipynb
              - api/formulas/identifiability.ipynb
              - api/formulas/tidying.ipynb
              - api/formulas/parametrizing.ipynb
              - api/formulas/laws.ipynb
          - section: Kernels
            contents:
              - api/kernels/jit.ipynb
              - api/kernels/vectors.ipynb
              - api/kernels/elementary.ipynb
              - api/kernels/operations.ipynb
              - api/kernels/trees.ipynb
              - api/kernels/interpreter.ipynb
              - api/kernels/derivatives.ipynb
              - api/kernels/packing.ipynb
              - api/kernels/probing.ipynb
              - api/kernels/intervals.ipynb
              - api/kernels/rewriting.ipynb
          - section: Fitting
            contents:
              - api/fitting/likelihoods.ipynb
              - api/fitting/aggregates.ipynb
              - api/fitting/objectives.ipynb
              - api/fitting/parameters.ipynb
              - api/fitting/solver.ipynb
              - api/fitting/starts.ipynb
              - api/fitting/thresholds.ipynb
              - api/fitting/restarts.ipynb
              - api/fitting/joint.ipynb
              - api/fitting/workspace.ipynb
              - api/fitting/rounds.ipynb
              - api/fitting/fitter.ipynb
              - api/fitting/doubt.ipynb
              - api/fitting/population.ipynb
              - api/fitting/streaks.ipynb
              - api/fitting/evidence.ipynb
              - api/fitting/noise.ipynb
              - api/fitting/uncertainty.ipynb
              - api/fitting/result.ipynb
              - api/fitting/options.ipynb
              - api/fitting/interface.ipynb
          - section: Selection
            contents:
              - api/selection/criterion.ipynb
              - api/selection/complexity.ipynb
              - api/selection/units.ipynb
              - api/selection/wildness.ipynb
              - api/selection/voting.ipynb
              - api/selection/prices.ipynb
              - api/selection/twins.ipynb
              - api/selection/support.ipynb
              - api/selection/dominance.ipynb
              - api/selection/front.ipynb
              - api/selection/comparison.ipynb
          - section: Searching
            contents:
              - api/searching/options.ipynb
              - api/searching/demands.ipynb
              - api/searching/rules.ipynb
              - api/searching/budget.ipynb
              - api/searching/candidates.ipynb
              - api/searching/finishing.ipynb
              - api/searching/known.ipynb
              - api/searching/job.ipynb
              - api/searching/engine.ipynb
              - api/searching/registry.ipynb
              - api/searching/result.ipynb
              - api/searching/interface.ipynb
              - api/searching/storage.ipynb
              - api/searching/migration.ipynb
              - api/searching/presets.ipynb
              - api/searching/operon.ipynb
          - section: The native engine
            contents:
              - api/searching/native/stages.ipynb
              - api/searching/native/evolution.ipynb
              - api/searching/native/archive.ipynb
              - api/searching/native/judging.ipynb
              - api/searching/native/breeding.ipynb
              - api/searching/native/variation.ipynb
              - api/searching/native/expansion.ipynb
              - api/searching/native/racing.ipynb
          - section: Estimators
            contents:
              - api/estimators/regressor.ipynb
              - api/estimators/boosting.ipynb
          - section: Around the core
            contents:
              - api/display.ipynb
              - api/plots.ipynb
              - api/datasets.ipynb
              - api/synthetic.ipynb
              - api/preprocessing.ipynb
              - api/protected.ipynb
              - api/stats.ipynb
              - api/experiments.ipynb
              - api/crossval.ipynb
              - api/grid.ipynb
              - api/cli.ipynb
