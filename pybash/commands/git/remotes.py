"""git clone, fetch, pull and push."""

import posixpath
import re

from pybash.commands import flag, option
from pybash.commands.git.base import GitError, Words, fatal, subcommand
from pybash.commands.git.merging import Merge, configured_forward, merge_commit
from pybash.commands.git.repository import Repository, short_ref
from pybash.commands.git.revisions import ancestors, full_ref, merge_bases, resolve
from pybash.commands.git.settings import add_remote, create, remotes
from pybash.commands.git.staging import reset_hard
from pybash.commands.git.transport import Peer, connect
from pybash.commands.git.worktree import Worktree


async def _default_remote(repo: Repository) -> str:
    return repo.setting(f"branch.{await repo.branch()}.remote", "origin")


async def _fetch(repo: Repository, name: str, peer: Peer, quiet: bool, depth: int | None = None) -> None:
    wanted = {ref: sha for ref, sha in peer.refs.items() if ref.startswith(("refs/heads/", "refs/tags/"))}
    await peer.fetch(set(wanted.values()), depth)
    for ref, sha in wanted.items() if name in remotes(repo) else ():
        local = ref if ref.startswith("refs/tags/") else f"refs/remotes/{name}/{short_ref(ref)}"
        if (old := await repo.ref(local)) != sha and not (old and local == ref):
            await repo.set_ref(local, sha)
            await repo.tell(*[f" {'updated' if old else 'new':8} {short_ref(ref)} -> {short_ref(local)}"] * (not quiet))


class Clone(Words):
    branch: str | None = option("-b", "--branch", metavar="NAME", help="check out this branch or tag")
    depth: int | None = option("--depth", metavar="N", help="over HTTP, fetch one branch's last N commits")
    quiet: bool = flag("-q", "--quiet", help="print nothing")


@subcommand("clone", "Copy a repository.", needs_repository=False)
async def clone(repo: Repository, options: Clone) -> None:
    url = options.one_of(1, 2)
    url = url if ":" in url else posixpath.normpath(repo.fs.absolute(url))
    path = (
        options.operands[1]
        if options.operands[1:]
        else posixpath.basename(url.removesuffix("/").removesuffix(".git").rstrip("/"))
    )
    if await repo.fs.probe(path) and await repo.fs.listdir(path):
        raise fatal(f"destination path '{path}' already exists and is not an empty directory.")
    await repo.tell(*[f"Cloning into '{path}'..."] * (not options.quiet))
    peer = await connect(repo, url, "git-upload-pack")
    names = [f"refs/heads/{options.branch}", f"refs/tags/{options.branch}"] if options.branch else [peer.head]
    ref = next((name for name in names if name in peer.refs), "")
    if options.branch and not ref:
        raise fatal(f"Remote branch {options.branch} not found in upstream origin")
    branch = short_ref(ref or peer.head) if (ref or peer.head).startswith("refs/heads/") else None
    peer.repo = repo = (await create(repo, path, branch, bare=False))[0]
    await add_remote(repo, "origin", url)
    if options.depth and ref:
        peer.refs = {ref: peer.refs[ref]}
    await _fetch(repo, "origin", peer, True, options.depth)
    if peer.head in peer.refs:
        await repo.write("refs/remotes/origin/HEAD", f"ref: refs/remotes/origin/{short_ref(peer.head)}\n")
    if branch:
        await repo.track(branch, f"refs/remotes/origin/{branch}")
    if not ref:
        return await repo.tell("warning: the remote has no default branch, so nothing was checked out.")
    sha = await resolve(repo, peer.refs[ref])
    await (repo.set_ref("HEAD", sha, f"clone: from {url}") if branch else repo.write("HEAD", sha + "\n"))
    await reset_hard(await Worktree.open(repo), await repo.objects.files_of(sha))


class Fetch(Words):
    all: bool = flag("--all", help="fetch from every remote")
    prune: bool = flag("-p", "--prune", help="forget branches that the remote no longer has")
    tags: bool = flag("-t", "--tags", help="changes nothing: tags are always fetched")
    quiet: bool = flag("-q", "--quiet", help="print nothing")


async def _fetch_branch(repo: Repository, name: str, branch: str | None, quiet: bool) -> Peer:
    peer = await connect(repo, remotes(repo).get(name, name), "git-upload-pack")
    if branch and f"refs/heads/{branch}" not in peer.refs:
        raise fatal(f"couldn't find remote branch {branch}")
    await _fetch(repo, name, peer, quiet)
    if sha := peer.refs.get(f"refs/heads/{branch}" if branch else peer.head):
        await repo.set_ref("FETCH_HEAD", sha)
    return peer


@subcommand("fetch", "Bring a remote's branches and tags here.")
async def fetch(repo: Repository, options: Fetch) -> None:
    for name in remotes(repo) if options.all else [options.one_of(0, 2, await _default_remote(repo))]:
        peer = await _fetch_branch(repo, name, "".join(options.operands[1:]), options.quiet)
        for ref in await repo.refs(prefix := f"refs/remotes/{name}/") if options.prune else ():
            if ref != prefix + "HEAD" and "refs/heads/" + ref.removeprefix(prefix) not in peer.refs:
                await repo.delete_ref(ref)


class Pull(Merge):
    no_rebase: bool = flag("--no-rebase", help="merge, if the branches have diverged")


@subcommand("pull", "Fetch, and merge.")
async def pull(repo: Repository, options: Pull) -> int:
    name = options.one_of(0, 2, await _default_remote(repo))
    branch = "".join(options.operands[1:]) or short_ref(repo.setting(f"branch.{await repo.branch()}.merge"))
    if not branch or options.step:
        raise GitError("There is no tracking information for the current branch. Use: git pull <remote> <branch>")
    if not options.forward:
        options.forward = configured_forward(repo, "pull.ff")
        if options.no_rebase and options.forward == "only":
            options.forward = "allowed"
    key = next(filter(repo.setting, [f"branch.{await repo.branch()}.rebase", "pull.rebase"]), "")
    if repo.enabled(key) and not options.no_rebase and options.forward != "only":
        raise fatal(f"{key} is not supported: use --no-rebase or --ff-only")
    sha = (await _fetch_branch(repo, name, branch, options.quiet)).refs[f"refs/heads/{branch}"]
    head, is_told_how = await repo.ref("HEAD"), options.forward or options.no_rebase or key
    if head and not is_told_how and {head, sha}.isdisjoint(await merge_bases(repo, head, sha)):
        await repo.tell("hint: Pass --no-rebase to merge, or --ff-only; or set pull.rebase to false, or pull.ff.")
        raise fatal("Need to specify how to reconcile divergent branches.")
    url = re.sub("(?<=://)[^/]*@", "", remotes(repo).get(name, name)).rstrip("/").removesuffix(".git")
    return await merge_commit(repo, options, sha, sha, f"branch '{branch}'" + f" of {url}" * (url != "."))


class Push(Words):
    set_upstream: bool = flag("-u", "--set-upstream", help="track the pushed branches")
    force: bool = flag("-f", "--force", help="push even if the remote loses commits")
    delete: bool = flag("-d", "--delete", help="delete the remote's branches or tags")
    tags: bool = flag("--tags", help="push every tag")
    quiet: bool = flag("-q", "--quiet", help="print nothing")


@subcommand("push", "Send commits to a remote.")
async def push(repo: Repository, options: Push) -> None:
    name, *specs = options.operands or [await _default_remote(repo)]
    specs += await repo.refs("refs/tags/") if options.tags else []
    if not (specs or options.tags):
        branch = await repo.branch()
        if options.delete or repo.setting(f"branch.{branch}.merge") != f"refs/heads/{branch}":
            raise fatal(
                f"The current branch {branch} has no upstream branch of its name. Use: git push -u origin {branch}"
            )
        specs = ["HEAD"]
    peer = await connect(repo, remotes(repo).get(name, name), "git-receive-pack")
    for spec in specs:
        source, _, target = (":" * options.delete + spec.removeprefix("+")).partition(":")
        local = (await repo.follow(await full_ref(repo, source) or source))[0] if source else ""
        sha, target = await resolve(repo, source, "object") if source else None, target or local
        if not target.startswith("refs/"):
            is_tag = local.startswith("refs/tags/") or f"refs/tags/{target}" in peer.refs
            target = f"refs/{'tags' if is_tag else 'heads'}/{target}"
        old, is_branch = peer.refs.get(target), target.startswith("refs/heads/")
        if not (sha or old) or target == "refs/heads/HEAD" or not (local.startswith("refs/") or ":" in spec or not sha):
            raise GitError(f"error: cannot push '{spec}': no such branch or tag")
        if (
            old
            and sha
            and old != sha
            and not (options.force or spec[0] == "+")
            and not (is_branch and old in await ancestors(repo, sha))
        ):
            raise GitError(f" ! [rejected] {short_ref(target)} (fetch first)\nerror: failed to push some refs")
        if old != sha:
            await peer.push(target, sha)
        await repo.tell(
            *["Everything up-to-date" if old == sha else f" {source or '[deleted]'} -> {short_ref(target)}"]
            * (not options.quiet)
        )
        if is_branch and name in remotes(repo):
            tracking = f"refs/remotes/{name}/{short_ref(target)}"
            await (repo.set_ref(tracking, sha) if sha else repo.delete_ref(tracking))
            if options.set_upstream and local.startswith("refs/heads/"):
                await repo.say(*[await repo.track(short_ref(local), tracking)] * (not options.quiet))
