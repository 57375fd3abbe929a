# The project runs its own gates, as they are in this checkout.
repos:
  - repo: local
    hooks:
      - id: context-gates
        name: context-gates check
        entry: sh scripts/run context-gates check --strict
        language: system
        always_run: true
        pass_filenames: false
        stages: [pre-commit, manual]
