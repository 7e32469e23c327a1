"""git, over the virtual filesystem. It exists only in a sandbox made with `git=True`.

dulwich reads and writes the file formats. Its repository classes need a real disk, so the rest is here.
"""

COMMANDS = {"command": "git"}

# Each module, and the subcommands that it declares.
SUBCOMMANDS = {
    "apply": "apply",
    "branches": "branch checkout switch tag",
    "commit": "commit",
    "grep": "grep",
    "history": "diff log rev-list show",
    "merging": "cherry-pick merge revert",
    "plumbing": "cat-file hash-object ls-files ls-tree merge-base rev-parse",
    "remotes": "clone fetch pull push",
    "settings": "config init remote",
    "staging": "add clean mv reset restore rm",
    "stash": "stash",
    "status": "status",
}
