"""Commands about the simulated machine, its processes, time and numbers."""

COMMANDS: dict[str, str] = {
    "bc": "bc",
    "date": "date",
    "env": "env printenv",
    "expr": "expr",
    "factor": "factor",
    "getopt": "getopt",
    "machine": "true false pwd arch whoami logname uname hostname nproc id groups tty sync clear",
    "names": "basename dirname",
    "ps": "ps",
    "seq": "seq",
    "sleep": "sleep",
    "timeout": "timeout",
    "uuidgen": "uuidgen",
    "watch": "watch",
    "which": "which",
    "wrappers": "nohup nice stdbuf",
    "xargs": "xargs",
    "yes": "yes",
}
