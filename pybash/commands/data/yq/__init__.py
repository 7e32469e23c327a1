"""yq. `formats` reads and writes documents as jq values; `yaml_values` and `editing` do so for YAML."""
