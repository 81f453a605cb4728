version: "2"
linters:
  default: standard
  settings:
    errcheck:
      # Messages and hashes. Results are written with the error checked.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
