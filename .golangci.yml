version: "2"
linters:
  default: standard
  enable:
    - lll
  settings:
    errcheck:
      # Messages and hashes. Results are written with the error checked.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    lll:
      line-length: 120
      tab-width: 4
  exclusions:
    generated: strict
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
