"""git init, config and remote."""

import posixpath

from pybash.commands import either, flag, option
from pybash.commands.git.base import GitError, Words, fatal, subcommand
from pybash.commands.git.repository import Repository, canonical_key, is_ref_name, split_key, variables
from pybash.pattern import compile_regex
from pybash.text import encode


async def create(repo: Repository, path: str, branch: str | None, bare: bool) -> tuple[Repository, bool]:
    """The repository at `path`, and whether it is new."""
    branch = branch or repo.setting("init.defaultbranch", "master")
    if not is_ref_name(branch):
        raise fatal(f"invalid initial branch name: '{branch}'")
    await repo.fs.makedirs(path)
    made = Repository(repo.ctx, await repo.fs.at(path), repo.overrides)
    made.directory = made.fs.cwd if bare else posixpath.join(made.fs.cwd, ".git")
    if is_new := not await made.fs.probe(made.directory + "/HEAD"):
        for name in "objects/info", "objects/pack", "refs/heads", "refs/tags", "hooks", "info":
            await made.fs.makedirs(f"{made.directory}/{name}")
        await made.write("HEAD", f"ref: refs/heads/{branch}\n")
        core = {"repositoryformatversion": "0", "filemode": "true", "bare": str(bare).lower()}
        core |= {} if bare else {"logallrefupdates": "true"}
        await made.configure({f"core.{name}": value for name, value in core.items()})
    made = Repository(repo.ctx, made.fs, repo.overrides)
    await made.discover()
    return made, is_new


class Init(Words):
    branch: str | None = option("-b", "--initial-branch", metavar="NAME", help="name the first branch")
    bare: bool = flag("--bare", help="make no work tree")
    quiet: bool = flag("-q", "--quiet", help="print nothing")


@subcommand("init", "Make an empty repository.", needs_repository=False)
async def init(repo: Repository, options: Init) -> None:
    made, is_new = await create(repo, options.one_of(0, 1, "."), options.branch, options.bare)
    if not options.quiet:
        await repo.say(
            f"{'Initialized empty' if is_new else 'Reinitialized existing'} Git repository in {made.directory}/"
        )


class Config(Words):
    stop_at_operand = True
    scope: str = either(
        flag("--global", value="global", help="use ~/.gitconfig in the sandbox"),
        flag("--local", value="local", help="use the repository's file"),
        default="",
    )
    file: str | None = option("-f", "--file", metavar="FILE", help="use FILE")
    action: str = either(
        flag("--get", value="get", help="print a variable's last value"),
        flag("--get-all", value="all", help="print all its values"),
        flag("--get-regexp", value="regexp", help="print the variables whose names match"),
        flag("-l", "--list", value="list", help="print every variable"),
        flag("--add", value="add", help="add a value"),
        flag("--unset", value="unset", help="remove a variable"),
        flag("--unset-all", value="clear", help="remove it even if it has several values"),
        default="",
    )


@subcommand("config", "Read and set configuration variables.", needs_repository=False)
async def config(repo: Repository, options: Config) -> int:
    words = options.operands
    action = options.action or ("set" if len(words) == 2 else "get")
    count = {"list": 0, "set": 2, "add": 2}.get(action, 1)
    options.one_of(count, count)
    writes = action in ("set", "add", "unset", "clear")
    if not options.file and options.scope != "global" and (writes or options.scope):
        repo.require()
    path = repo.global_config if options.scope == "global" else repo.directory + "/config"
    path = repo.fs.absolute(options.file or path)
    file = await repo.config_file(path)
    if writes:
        section, name = split_key(words[0])
        values = [key for key, _ in variables(file)].count(canonical_key(words[0]))
        if values > 1 and action in ("set", "unset"):
            raise GitError(f"warning: {words[0]} has multiple values", 5)
        if action in ("set", "add"):
            (file.add if action == "add" else file.set)(section, name, encode(words[1]))
        elif values:
            file.remove(section, name)
        else:
            return 5
        await repo.save_config(path, file)
        return 0
    known = variables(file) if options.scope or options.file else repo.settings
    if action == "list":
        lines = [f"{key}={value}" for key, value in known]
    elif action == "regexp":
        lines = [f"{key} {value}" for key, value in known if compile_regex(words[0], "ere").test(key)]
    else:
        lines = [value for key, value in known if key == canonical_key(words[0])][-(action == "get") :]
    await repo.say(*lines)
    return int(not lines and action != "list")


def remotes(repo: Repository) -> dict[str, str]:
    """Each one's URL."""
    return {key[7:-4]: url for key, url in sorted(repo.settings) if key.startswith("remote.") and key.endswith(".url")}


async def add_remote(repo: Repository, name: str, url: str) -> None:
    await repo.configure({f"remote.{name}.url": url, f"remote.{name}.fetch": f"+refs/heads/*:refs/remotes/{name}/*"})


class Remote(Words):
    verbose: bool = flag("-v", "--verbose", help="show the URLs")


@subcommand("remote", "List remotes, or: add NAME URL, set-url NAME URL, get-url NAME, remove NAME.")
async def remote(repo: Repository, options: Remote) -> None:
    known = remotes(repo)
    match options.operands:
        case []:
            rows = (f"{name}\t{url} ({use})" for name, url in known.items() for use in ("fetch", "push"))
            await repo.say(*(rows if options.verbose else known))
        case ["add", name, url]:
            if name in known or not is_ref_name(name):
                raise GitError(f"error: remote {name} {'already exists' if name in known else 'is a bad name'}.", 3)
            await add_remote(repo, name, url)
        case ["set-url" | "get-url" | "remove" | "rm", name, *_] if name not in known:
            raise GitError(f"error: No such remote '{name}'", 2)
        case ["set-url", name, url]:
            await repo.configure({f"remote.{name}.url": url})
        case ["get-url", name]:
            await repo.say(known[name])
        case ["remove" | "rm", name]:
            await repo.move_section("remote", name, None)
            for key, value in repo.settings:
                if key.startswith("branch.") and key.endswith(".remote") and value == name:
                    await repo.move_section("branch", key[7:-7], None)
            for ref in reversed(await repo.refs(f"refs/remotes/{name}/")):
                await repo.delete_ref(ref)
            await repo.remove(f"refs/remotes/{name}/HEAD")
        case _:
            raise GitError("error: unsupported use of git remote; see 'git remote --help'", 129)
