"""Commands that compute and check digests."""

COMMANDS: dict[str, str] = {
    "cksum": "cksum",
    "digests": "b2sum md5sum sha1sum sha224sum sha256sum sha384sum sha512sum",
    "shasum": "shasum",
}
