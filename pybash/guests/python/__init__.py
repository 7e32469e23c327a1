"""What runs inside the Python guest, as the package `_pybash`. The host never imports it."""
