"""Commands that walk, copy and archive trees of files."""

from benchmarks.workloads import Workload


def project(directories, files):
    return {
        f"src/pkg{d // 8}/mod{d}/file{n}.{('py', 'txt', 'json')[n % 3]}": f"line {d} {n}\n" * (1 + n * 7 % 40)
        for d in range(directories)
        for n in range(files)
    }


SCRIPTS = {
    "find": "find src -type f -name '*.py' | wc -l",
    "find and xargs": "find src -name '*.txt' | xargs cat | wc -c",
    "ls -R": "ls -R src | wc -w",
    "cp -r and rm -r": "cp -r src copy; find copy -type f | wc -l; rm -r copy",
    "tar": "tar -czf a.tgz src; mkdir out; tar -xzf a.tgz -C out; find out -type f | wc -l",
}
LARGE_ONLY = {
    "find -exec": "find src -name '*.txt' -exec cat {} ';' | wc -c",
    "xargs md5sum": "find src -type f | xargs md5sum | wc -l",
    "du": "du -a src | wc -l",
    "chmod -R": "chmod -R 700 src; find src -type f -perm 700 | wc -l",
    "rm -rf": "rm -rf src; ls | wc -l",
}
IN_A_LOOP = {
    "ls and find": "ls src/pkg0/mod1; find src -name '*.py'",
    "mkdir, touch, cp, mv and rm": "mkdir -p d/$i; touch d/$i/a; cp d/$i/a b; mv b c; rm c",
    "basename, dirname and date": "basename /a/b$i.c .c; dirname /a/b$i; date +%F",
}


def workloads(scale):
    tree = project(100 * scale, 30)
    for name, script in SCRIPTS.items():
        yield Workload(f"{name}, 12 files", f"{script} # @ROUND@", project(3, 4), short=True)
        yield Workload(f"{name}, 3,000 files", f"{script} # @ROUND@", tree)
    for name, script in LARGE_ONLY.items():
        yield Workload(f"{name}, 3,000 files", f"{script} # @ROUND@", tree)
    for name, script in IN_A_LOOP.items():
        loop = f"for i in {{1..{200 * scale}}}; do {script}; done | wc -l # @ROUND@"
        yield Workload(f"{name}, in a loop", loop, project(3, 4))
    yield Workload("xargs -I", f"seq {2000 * scale} | xargs -I {{}} echo @ROUND@-{{}} | wc -l")
    yield Workload("xargs -n 1", f"seq {2000 * scale} | xargs -n 1 echo @ROUND@ | wc -l")
    yield Workload("seq and gzip", f"seq {100_000 * scale} | gzip | gunzip | tail -n 1 # @ROUND@")
