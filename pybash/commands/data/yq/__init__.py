"""yq. `formats` reads and writes documents as jq values, and `printing` shows results.

For YAML, `yaml_plain` reads and `yaml_splicing` edits most files quickly; `yaml_values` and `yaml_trees` take the rest.
"""
