"""scp: copy files to or from another machine."""

from pybash.commands import CommandError, Context, command, flag, operands, option, refused
from pybash.commands.network.remote import RemoteOptions, connected, destination, port_number


class Options(RemoteOptions):
    port: int | None = option("-P", metavar="PORT", parse=port_number, help="connect to this port")
    recursive: bool = flag("-r", help="copy directories")
    preserve: bool = flag("-p", help="keep times and modes")
    batch: bool = flag("-B", "-s", help="accepted: it never prompts, and always uses SFTP")
    others: None = refused("-3", "-O", "-R", "-T", "-l", "-v", "-4", "-6")
    paths: list[str] = operands("[[USER@]HOST:]FILE", 2)


@command("scp")
async def scp(ctx: Context, options: Options) -> None:
    from asyncssh import SFTPError

    from pybash.commands.network.copying import copier, remote_path

    *sources, target = options.paths
    remote = destination(target, needs_colon=True)
    origins = [destination(source, needs_colon=True) for source in sources]
    if any((origin is None) == (remote is None) for origin in origins):
        raise CommandError("one side has to be remote, and the other local")
    manner = options.recursive, options.preserve
    try:
        if remote is not None:
            async with connected(ctx, options, remote, options.port) as link:
                files, path = await copier(ctx, link), remote_path("", remote.path)
                if len(sources) > 1 and not await files.is_directory(path):
                    raise CommandError(f"{path}: Not a directory")
                for source in sources:
                    await files.put(source, path, *manner)
        elif len(sources) > 1 and not (await ctx.fs.stat(target)).is_dir:
            raise CommandError(f"{target}: Not a directory")
        for origin in filter(None, origins):
            async with connected(ctx, options, origin, options.port) as link:
                await (await copier(ctx, link)).get(remote_path("", origin.path), target, *manner)
    except SFTPError as error:
        raise CommandError(error.reason) from None
