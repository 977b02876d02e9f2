"""The checks of `./dev lint` that no stock linter makes, and the driver of clang-tidy."""
