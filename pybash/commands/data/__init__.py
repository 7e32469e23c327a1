"""Commands for structured data: CSV, YAML, SQL and the like."""

COMMANDS: dict[str, str] = {
    "helpers.assertion": "assert",
    "helpers.csv": "csv",
    "helpers.dotenv": "dotenv",
    "helpers.glob": "glob",
    "helpers.log": "log",
    "helpers.lookup": "json tomlq yaml",
    "helpers.parallel": "parallel",
    "helpers.retry": "retry",
    "helpers.semver": "semver",
    "helpers.template": "template",
    "helpers.verify": "verify",
    "html_to_markdown": "html-to-markdown",
    "markdown": "markdown",
    "sqlite.command": "sqlite3",
    "xan.command": "xan",
    "yq.command": "yq",
}
