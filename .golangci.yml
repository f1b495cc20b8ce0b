version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - nolintlint
    - rowserrcheck
    - unconvert
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
