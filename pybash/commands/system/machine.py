"""Commands that describe the simulated machine and its user, never the host."""

import re

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option, refused
from pybash.commands.shared.failures import Failing, for_each
from pybash.commands.shared.owners import find_id
from pybash.fs.layout import GROUPS, HOSTNAME, USERS
from pybash.fs.nodes import USER

_SYSTEM = {
    "s": "Linux", "n": HOSTNAME, "r": "6.1.0-pybash", "v": "#1 SMP", "m": "x86_64", "p": "unknown", "i": "unknown",
    "o": "GNU/Linux",
}  # fmt: skip


class NoOptions(Arguments):
    """Only --help and --version."""


class Words(Arguments):
    words: list[str] = operands("WORD")


@command("true", "false", summary="do nothing but succeed, or fail.", usage="", raw=True)
async def truth(ctx: Context, options: Words) -> int:
    return int(ctx.name == "false")


class PwdOptions(Words):
    logical: bool = either(
        flag("-L", "--logical", help="print $PWD, if it names the directory"),
        flag("-P", "--physical", value=False, help="resolve symbolic links (default)"),
    )


@command("pwd", summary="print the working directory.", usage="[OPTION]...")
async def pwd(ctx: Context, options: PwdOptions) -> None:
    named = ctx.env.get("PWD", "")
    usable = options.logical and named.startswith("/") and not {".", ".."} & set(named.split("/"))
    await ctx.stdout.print(
        (named if usable and await ctx.fs.probe(named) == await ctx.fs.probe(".") else ctx.cwd) + "\n"
    )


@command("arch", summary="print the machine's architecture.")
async def arch(ctx: Context, options: NoOptions) -> None:
    await ctx.stdout.print(_SYSTEM["m"] + "\n")


@command("whoami", "logname", summary="print the user's name.")
async def whoami(ctx: Context, options: NoOptions) -> None:
    await ctx.stdout.print(USERS[USER] + "\n")


class UnameOptions(Arguments):
    parts: list[str] = either(
        flag("-a", "--all", value="snrvmo", help="all that is known"),
        flag("-s", "--kernel-name", value="s", help="the kernel's name (default)"),
        flag("-n", "--nodename", value="n", help="the host name"),
        flag("-r", "--kernel-release", value="r", help="the kernel's release"),
        flag("-v", "--kernel-version", value="v", help="the kernel's version"),
        flag("-m", "--machine", value="m", help="the architecture"),
        flag("-p", "--processor", value="p", help="the processor"),
        flag("-i", "--hardware-platform", value="i", help="the hardware platform"),
        flag("-o", "--operating-system", value="o", help="the operating system"),
    )


@command("uname", summary="describe the system.")
async def uname(ctx: Context, options: UnameOptions) -> None:
    wanted = "snrvmo" if "snrvmo" in options.parts else options.parts or "s"
    await ctx.stdout.print(" ".join(text for letter, text in _SYSTEM.items() if letter in wanted) + "\n")


class HostnameOptions(Arguments):
    answer: str = either(
        flag("-s", "-f", "-A", "--short", "--fqdn", "--long", "--all-fqdns", value=HOSTNAME, help="the name (default)"),
        flag("-d", "-a", "--domain", "--alias", value="", help="the domain or alias; there is none"),
        flag("-i", "-I", "--ip-address", "--all-ip-addresses", value="127.0.0.1", help="the address"),
        default=HOSTNAME,
    )
    unsupported: None = refused("-b", "--boot", "-F", "--file", "-y", "--yp", "--nis")
    names: list[str] = operands("NAME", most=1)


@command("hostname", summary="print the machine's name.")
async def hostname(ctx: Context, options: HostnameOptions) -> None:
    if options.names:
        raise CommandError("you must be root to change the host name")
    await ctx.stdout.print(options.answer + "\n")


class NprocOptions(Arguments):
    installed: bool = flag("--all", help="pass over OMP_NUM_THREADS")
    ignore: int = option("--ignore", metavar="N", default=0, help="leave out N, keeping at least one")


@command("nproc", summary="print the number of processors.")
async def nproc(ctx: Context, options: NprocOptions) -> None:
    threads = (
        None if options.installed else re.fullmatch(r"\s*([0-9]{1,9})\s*(,.*)?", ctx.env.get("OMP_NUM_THREADS", ""))
    )
    await ctx.stdout.print(f"{max(1, int(threads[1]) - options.ignore) if threads else 1}\n")


class IdOptions(Arguments):
    compatible: bool = flag("-a", help="has no effect, as in GNU's")
    only: list[str] = either(
        flag("-g", "--group", value="g", help="print only the group"),
        flag("-G", "--groups", value="G", help="print only all the groups"),
        flag("-u", "--user", value="u", help="print only the user"),
    )
    name: bool = flag("-n", "--name", help="print names, not numbers")
    real: bool = flag("-r", "--real", help="print the real ID, which is the effective one")
    end: str = flag("-z", "--zero", value="\0", default="\n", help="end with NUL")
    context: None = refused("-Z", "--context", why="works only on an SELinux-enabled kernel")
    users: list[str] = operands("USER")


def _user(name: str) -> int:
    uid = find_id(name, USERS)
    if uid is None or uid not in USERS:
        raise CommandError(f"‘{name}’: no such user")
    return uid


@command("id", summary="print a user's identity.")
async def identity(ctx: Context, options: IdOptions) -> None:
    if len(set(options.only)) > 1:
        raise CommandError('cannot print "only" of more than one choice')
    if not options.only and (options.name or options.real or options.end != "\n"):
        raise CommandError("cannot print only names or real IDs in default format")

    async def show(name: str) -> None:
        uid = _user(name)  # each user's one group has the same number
        text = f"uid={uid}({USERS[uid]}) gid={uid}({GROUPS[uid]}) groups={uid}({GROUPS[uid]})"
        if options.only:
            text = (USERS if "u" in options.only else GROUPS)[uid] if options.name else str(uid)
        await ctx.stdout.print(text + options.end)

    await for_each(ctx, options.users or [USERS[USER]], show)


@command("groups", summary="print the groups that users are in.", usage="[USER]...")
async def groups(ctx: Context, options: Words) -> None:
    if not options.words:
        await ctx.stdout.print(GROUPS[USER] + "\n")
    await for_each(ctx, options.words, lambda name: ctx.stdout.print(f"{name} : {GROUPS[_user(name)]}\n"))


class TtyOptions(Arguments):
    silent: bool = flag("-s", "--silent", "--quiet", help="give only the status")


@command("tty", summary="name the terminal on standard input.", failure=2)
async def tty(ctx: Context, options: TtyOptions) -> int:
    terminal = ctx.stdin.file.is_terminal
    if not options.silent:
        await ctx.stdout.print("/dev/tty\n" if terminal else "not a tty\n")
    return int(not terminal)


class SyncOptions(Words):
    data: bool = flag("-d", "--data", help="only the files' contents")
    file_system: bool = flag("-f", "--file-system", help="the filesystems that hold the files")


@command("sync", summary="finish all writes; the sandbox holds none back.", usage="[OPTION] [FILE]...")
async def sync(ctx: Context, options: SyncOptions) -> None:
    async def check(path: str) -> None:
        with Failing("error opening {}", path):
            await ctx.fs.stat(path)

    await for_each(ctx, options.words, check)


class ClearOptions(Arguments):
    keep_scrollback: bool = flag("-x", help="keep what has scrolled off the screen")
    terminal: None = refused("-T")


@command("clear", summary="clear the screen.")
async def clear(ctx: Context, options: ClearOptions) -> None:
    await ctx.stdout.print("\x1b[H\x1b[2J" + ("" if options.keep_scrollback else "\x1b[3J"))
