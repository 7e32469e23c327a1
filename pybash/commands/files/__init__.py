"""Commands that manage files and directories."""

COMMANDS: dict[str, str] = {
    "cat": "cat",
    "chmod": "chmod",
    "chown": "chown chgrp",
    "cp": "cp",
    "find": "find",
    "install": "install",
    "link": "link unlink",
    "ln": "ln",
    "ls": "ls",
    "mkdir": "mkdir",
    "mkfifo": "mkfifo",
    "mktemp": "mktemp",
    "mv": "mv",
    "readlink": "readlink",
    "realpath": "realpath",
    "rm": "rm",
    "rmdir": "rmdir",
    "stat": "stat",
    "touch": "touch",
    "truncate": "truncate",
}
