"""Commands that pack and compress."""

COMMANDS: dict[str, str] = {
    "compressors": "gzip gunzip zcat bzip2 bunzip2 bzcat xz unxz xzcat",
    "tar": "tar",
    "unzip": "unzip",
    "zip": "zip",
}
