"""git, over the virtual filesystem. It exists only in a sandbox made with `git=True`.

dulwich reads and writes the file formats. Its repository classes need a real disk, so the rest is here.
"""

COMMANDS = {"command": "git"}

# Each module, and the subcommands that it declares.
SUBCOMMANDS = {
    "apply": "apply",
    "branches": "branch tag",
    "checkout": "checkout switch",
    "commit": "commit",
    "diff": "diff",
    "grep": "grep",
    "history": "log rev-list shortlog show",
    "ignoring": "check-ignore",
    "merging": "cherry-pick merge revert",
    "origins": "blame describe reflog",
    "plumbing": "cat-file hash-object ls-files ls-tree merge-base rev-parse symbolic-ref",
    "remotes": "clone fetch pull push",
    "settings": "config init remote",
    "staging": "add clean mv reset restore rm",
    "stash": "stash",
    "status": "status",
}
