"""ssh, scp and sftp, against a server on loopback whose files are in a temporary folder."""

import asyncio
import pickle
import socket
import threading
from types import SimpleNamespace

import pytest

from pybash import Bash, Ssh

asyncssh = pytest.importorskip("asyncssh")

pytestmark = pytest.mark.host_only
HOST_KEY, USER_KEY = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(2))
BLOB = bytes(range(256)) * 12_000


async def remote_command(process):
    """It runs nothing: the first word picks a canned behaviour."""
    if process.command == "cat":
        while block := await process.stdin.read(1 << 16):
            process.stdout.write(block)
            await process.stdout.drain()
    elif process.command == "hang":
        return await process.wait_closed()
    else:
        process.stdout.write(f"ran {process.command}\n".encode())
        process.stderr.write(b"note\n")
    process.exit(3 if process.command == "fail" else 0)


@pytest.fixture
def remote(tmp_path):
    state = SimpleNamespace(connections=0, passwords=[], root=tmp_path)

    class Server(asyncssh.SSHServer):
        def connection_made(self, _):
            state.connections += 1

        def password_auth_supported(self):
            return True

        def validate_password(self, user, password):
            state.passwords.append(password)
            return password == "secret"

    async def serve(ready):
        state.loop, state.stop = asyncio.get_running_loop(), asyncio.Event()
        async with asyncssh.listen(
            "127.0.0.1",
            0,
            server_factory=Server,
            server_host_keys=[HOST_KEY],
            authorized_client_keys=asyncssh.import_authorized_keys(USER_KEY.export_public_key().decode()),
            process_factory=remote_command,
            sftp_factory=lambda channel: asyncssh.SFTPServer(channel, chroot=bytes(tmp_path)),
            encoding=None,
            gss_host=None,
        ) as listener:
            state.port = listener.get_port()
            ready.set()
            await state.stop.wait()

    def shell(key=HOST_KEY, allow=None, **options):
        known = f"[127.0.0.1]:{state.port} {key.export_public_key().decode()}"
        options = options or {"private_key": USER_KEY.export_private_key()}
        ssh = Ssh(allow or [f"127.0.0.1:{state.port}"], user="ann", known_hosts=known, **options)
        return Bash(ssh=ssh, env={"P": str(state.port), "H": "127.0.0.1"}, files={"blob": BLOB})

    state.shell, ready = shell, threading.Event()
    thread = threading.Thread(target=asyncio.run, args=(serve(ready),), daemon=True)
    thread.start()
    assert ready.wait(10)
    yield state
    state.loop.call_soon_threadsafe(state.stop.set)
    thread.join(10)
    assert not thread.is_alive(), "a connection was left open"


def test_a_command_its_streams_and_its_status(remote):
    bash = remote.shell()
    result = bash.exec("ssh -p $P ann@$H ls -l 'a b'; ssh $H -o Port=$P -n -- fail")
    assert (result.stdout, result.stderr, result.exit_code) == ("ran ls -l a b\nran fail\n", "note\nnote\n", 3)
    assert asyncio.run(bash.exec_async("ssh ssh://$H:$P cat < blob")).stdout_bytes == BLOB


def test_no_stream_waits_for_another(remote):
    script = """
        yes | ssh -p $P $H cat | head -1
        mkfifo f; ssh -p $P $H x <> f
        timeout 0.3 ssh -p $P $H hang; echo $?
    """
    assert remote.shell().exec(script).stdout == "y\nran x\n124\n"


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("ssh -p $P root@$H x", "the only user allowed is ann"),
        ("ssh -p $P localhost x", "not in the allowlist"),
        ("scp -P $P blob localhost:", "not in the allowlist"),
        ("sftp -P $P -o User=root $H", "the only user allowed is ann"),
    ],
)
def test_a_refusal_makes_no_connection(remote, line, rule):
    result = remote.shell().exec(line)
    assert (result.exit_code, remote.connections) == (255, 0)
    assert f":{remote.port}: {rule}" in result.stderr


def test_a_private_address_is_refused(monkeypatch):
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    ssh = Ssh(["a.test"], user="ann", known_hosts="", resolver=lambda _: ["10.0.0.1"])
    result = Bash(ssh=ssh).exec("ssh a.test x")
    assert (result.exit_code, attempts) == (255, [])
    assert "ssh://a.test:22: 10.0.0.1 is a private address" in result.stderr


def test_an_unknown_host_key_gets_no_password(remote):
    result = remote.shell(USER_KEY, password="secret").exec("ssh -o StrictHostKeyChecking=no -p $P $H x")
    assert (result.exit_code, remote.passwords) == (255, [])
    assert "Host key verification failed" in result.stderr


def test_empty_known_hosts_trust_nothing(remote):
    ssh = Ssh([f"127.0.0.1:{remote.port}"], user="ann", known_hosts="", password="secret")
    assert (Bash(ssh=ssh).exec(f"ssh -p {remote.port} 127.0.0.1 x").exit_code, remote.passwords) == (255, [])


def test_credentials_stay_with_the_embedding_program(remote):
    bash, line = remote.shell(password="secret"), "ssh -p $P $H x"
    assert bash.fork().exec(line).exit_code == 0
    assert b"secret" not in pickle.dumps(bash)
    assert "Permission denied" in pickle.loads(pickle.dumps(bash)).exec(line).stderr
    assert "not available" in bash.exec("ssh -o ProxyCommand=x $H").stderr


def test_scp_copies_trees_both_ways(remote):
    script = """
        set -e; mkdir -p d/e; cp blob d/e/b.bin; echo a > d/a.txt; : > d/empty
        chmod 750 d/a.txt; touch -d @1000 d/a.txt
        scp -rp -P $P d $H:; scp -P $P d/a.txt "$H:~/new name"
        scp -rp -P $P $H:d back; diff -r d back; stat -c '%a %Y' back/a.txt
        mkdir some; scp -P $P "$H:d/*.txt" "$H:new name" some; ls some
        scp -P $P $H:none . || scp -P $P d $H:x || scp -P $P $H:d x || echo failed
    """
    result = remote.shell().exec(script)
    assert result.stdout == "750 1000\na.txt\nnew name\nfailed\n", result.stderr
    assert (remote.root / "d/e/b.bin").read_bytes() == BLOB


def test_sftp_runs_a_batch(remote):
    commands = "mkdir d\ncd d\npwd\nput bl*\nrename blob 'a b'\n-rm none\n@ls -1\n"
    commands += "lcd /tmp\nget 'a b' got\nrm a*\nrm none\npwd\n"
    bash = remote.shell()
    result = bash.exec("sftp -b - -P $P $H", stdin=commands)
    printed = [line for line in result.stdout.splitlines() if not line.startswith("sftp> ")]
    assert (printed, result.exit_code) == (["Remote working directory: /d", "a b"], 1), result.stderr
    assert (bash.fs.read_bytes("/tmp/got"), list((remote.root / "d").iterdir())) == (BLOB, [])
