"""Commands about the simulated machine, its processes, time and numbers."""

COMMANDS: dict[str, str] = {
    "date": "date",
    "env": "env printenv",
    "machine": "true false pwd arch whoami logname uname hostname nproc id groups tty sync clear",
    "names": "basename dirname",
    "seq": "seq",
    "sleep": "sleep",
    "timeout": "timeout",
    "which": "which",
    "wrappers": "nohup nice stdbuf",
    "xargs": "xargs",
    "yes": "yes",
}
