"""The running shell: variables, expansion, arithmetic, redirection, jobs and traps."""
