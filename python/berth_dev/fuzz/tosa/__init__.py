"""Cases of each TOSA operator, and a model written from the specification."""
