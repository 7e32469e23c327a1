"""chown and chgrp. As on Linux, the sandbox's ordinary user can give a file to nobody else."""

from pybash.commands import CommandError, Context, UsageError, command, either, flag, option
from pybash.commands.files.changing import ChangeOptions, change_all, reference_stat
from pybash.commands.shared.failures import Failing, quoted
from pybash.commands.shared.owners import find_id, group_name, user_name
from pybash.commands.shared.walk import Entry, Follow
from pybash.fs.layout import GROUPS, USERS

Ids = tuple[int | None, int | None]


def _parse_owner(text: str) -> Ids:
    user, colon, group = text.partition(":" if ":" in text else ".")
    uid, gid = find_id(user, USERS), find_id(group, GROUPS)
    if user and uid is None:
        raise CommandError(f"invalid user: ‘{text}’")
    if group and gid is None:
        raise CommandError(f"invalid group: ‘{text}’")
    return uid, uid if colon and not group else gid


class GroupOptions(ChangeOptions):
    dereference: bool = either(
        flag("--dereference", help="change what a symbolic link points to (default)"),
        flag("-h", "--no-dereference", value=False, help="change a symbolic link itself"),
        default=True,
    )
    follow: Follow = either(
        flag("-H", value="root", help="with -R, follow the symbolic links that are operands"),
        flag("-L", value="always", help="with -R, follow all symbolic links"),
        flag("-P", value="never", help="with -R, follow none (default)"),
        default="never",
    )


class OwnerOptions(GroupOptions):
    only_from: Ids = option(
        "--from", metavar="OWNER:GROUP", parse=_parse_owner, default=(None, None), help="change only files owned so"
    )


async def _change_owners(ctx: Context, options: GroupOptions, ids: Ids, only_from: Ids = (None, None)) -> None:
    uid, gid = ids
    what = "group" if uid is None and gid is not None else "ownership"
    follow = options.follow if options.recursive else "root" if options.dereference else "never"

    def shown(user: int, group: int) -> str:
        return ":".join([user_name(user)] * (uid is not None) + [group_name(group)] * (gid is not None))

    async def change(entry: Entry) -> None:
        path, old = entry.path, (entry.stat.uid, entry.stat.gid)
        new = old
        if all(wanted in (None, found) for wanted, found in zip(only_from, old, strict=True)):
            new = old[0] if uid is None else uid, old[1] if gid is None else gid
            through = options.dereference and follow != "never"
            with Failing(
                "cannot dereference {}" if through and entry.stat.is_symlink else f"changing {what} of {{}}", path
            ):
                await ctx.fs.chown(path, uid, gid, through)
        if options.report and new != old:
            await ctx.stdout.print(f"changed {what} of {quoted(path)} from {shown(*old)} to {shown(*new)}\n")
        elif options.report == "all":
            await ctx.stdout.print(f"{what} of {quoted(path)} retained as {shown(*old)}".removesuffix(" as ") + "\n")

    await change_all(ctx, options, follow, change)


def _take_first(options: GroupOptions) -> str:
    if len(options.files) == 1:
        raise UsageError(f"missing operand after ‘{options.files[0]}’")
    return options.files.pop(0)


@command("chown", summary="change the owner and group of files.", usage="[OPTION]... [OWNER][:[GROUP]] FILE...")
async def chown(ctx: Context, options: OwnerOptions) -> None:
    stat = None if options.reference is None else await reference_stat(ctx, options.reference)
    ids = (stat.uid, stat.gid) if stat else _parse_owner(_take_first(options))
    await _change_owners(ctx, options, ids, options.only_from)


@command("chgrp", summary="change the group of files.", usage="[OPTION]... GROUP FILE...")
async def chgrp(ctx: Context, options: GroupOptions) -> None:
    group = (
        _take_first(options) if options.reference is None else str((await reference_stat(ctx, options.reference)).gid)
    )
    gid = find_id(group, GROUPS)
    if group and gid is None:
        raise CommandError(f"invalid group: ‘{group}’")
    await _change_owners(ctx, options, (None, gid))
