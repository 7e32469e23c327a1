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


def workloads(scale):
    for name, script in SCRIPTS.items():
        yield Workload(f"{name}, 12 files", f"{script} # @ROUND@", project(3, 4), short=True)
        yield Workload(f"{name}, 3,000 files", f"{script} # @ROUND@", project(100 * scale, 30))
    yield Workload("xargs -n 1", f"seq {2000 * scale} | xargs -n 1 echo @ROUND@ | wc -l")
    yield Workload("seq and gzip", f"seq {100_000 * scale} | gzip | gunzip | tail -n 1 # @ROUND@")
