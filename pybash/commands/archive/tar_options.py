"""The options of tar."""

from pybash.commands import Arguments, UsageError, either, flag, operands, option, refused
from pybash.commands.archive.compression import BZIP2, GZIP, LZMA, XZ, Codec

_UNSUPPORTED = """-A --catenate --concatenate --test-label -g --listed-incremental -G --incremental --level --occurrence
--sparse-version --hole-detection --exclude-caches --exclude-caches-all --exclude-caches-under --exclude-tag
--exclude-tag-all --exclude-tag-under --exclude-ignore --exclude-ignore-recursive --exclude-vcs-ignores
--keep-directory-symlink --recursive-unlink --no-overwrite-dir -W --verify --to-command --ignore-command-error
--group-map --owner-map -s --same-order --preserve-order --acls --selinux --xattrs --xattrs-include --xattrs-exclude
-F --info-script -L --tape-length -M --multi-volume --rmt-command --rsh-command --volno-file -i --ignore-zeros
--pax-option -V --label --lzip --lzop --zstd -Z --compress --uncompress -I --use-compress-program --backup --suffix
-K --starting-file --checkpoint --checkpoint-action --index-file -l --check-links --quoting-style --quote-chars
--no-quote-chars -R --block-number --show-defaults --show-omitted-dirs -w --interactive --confirmation --old-archive
--portability --record-size --add-file --unquote --no-unquote --same-owner --check-device --no-check-device
--new-volume-script --no-delay-directory-restore --no-ignore-command-error --no-verbatim-files-from --restrict
--show-snapshot-field-ranges"""


class Options(Arguments):
    help_spellings = ("-?", "--usage")
    actions: list[str] = either(
        flag("-c", "--create", value="create", help="make an archive"),
        flag("-x", "--extract", "--get", value="extract", help="extract files"),
        flag("-t", "--list", value="list", help="list the members"),
        flag("-r", "--append", value="append", help="add files to an uncompressed archive"),
        flag("-u", "--update", value="update", help="add only the files that are newer than their members"),
        flag("-d", "--diff", "--compare", value="compare", help="compare the members with the files"),
        flag("--delete", value="delete", help="remove members from an uncompressed archive"),
    )
    archive: str = option("-f", "--file", metavar="ARCHIVE", default="-", help="use ARCHIVE, not a standard stream")
    directory: str = option("-C", "--directory", metavar="DIR", help="go to DIR for the names that follow")
    names_file: str = option("-T", "--files-from", metavar="FILE", help="read names from FILE")
    null: bool = either(
        flag("--null", help="names in -T end with NUL"), flag("--no-null", value=False, help="undo that")
    )
    codec: Codec | None = either(
        flag("-z", "--gzip", "--gunzip", "--ungzip", value=GZIP, help="compress with gzip; reading needs no option"),
        flag("-j", "--bzip2", value=BZIP2, help="compress with bzip2"),
        flag("-J", "--xz", value=XZ, help="compress with xz"),
        flag("--lzma", value=LZMA, help="compress with lzma"),
    )
    by_suffix: bool = either(
        flag("-a", "--auto-compress", help="compress as the archive's suffix says"),
        flag("--no-auto-compress", value=False, help="undo that"),
    )
    verbose: int = flag("-v", "--verbose", default=0, help="name each file; twice, or with -t, add details")
    exclude: list[str] = option("--exclude", metavar="PATTERN", help="leave out what matches")
    exclude_files: list[str] = option("-X", "--exclude-from", metavar="FILE", help="read such patterns from FILE")
    exclude_vcs: bool = flag("--exclude-vcs", help="leave out .git and the like")
    exclude_backups: bool = flag("--exclude-backups", help="leave out editors' backups")
    wildcards: bool | None = either(
        flag("--wildcards", help="take the names of members as patterns"),
        flag("--no-wildcards", value=False, help="take patterns as plain names"),
    )
    anchored: bool = either(
        flag("--anchored", help="match patterns from the start of a path"),
        flag("--no-anchored", value=False, help="match them after any slash too"),
    )
    match_slash: bool = either(
        flag("--wildcards-match-slash", help="let wildcards match slashes (default)"),
        flag("--no-wildcards-match-slash", value=False, help="do not"),
    )
    ignore_case: bool = either(
        flag("--ignore-case", help="match patterns in any case"),
        flag("--no-ignore-case", value=False, help="undo that"),
    )
    recursion: bool = either(
        flag("--recursion", help="take directories with their contents (default)"),
        flag("--no-recursion", value=False, help="take directories alone"),
        default=True,
    )
    follow: bool = flag("-h", "--dereference", help="store what symbolic links point to")
    hard_dereference: bool = flag("--hard-dereference", help="store each hard link as a file")
    absolute: bool = flag("-P", "--absolute-names", help="keep a leading / and ..")
    strip: int = option(
        "--strip-components", metavar="N", default=0, help="extract without the first N names of each path"
    )
    transforms: list[str] = option("--transform", "--xform", metavar="s/OLD/NEW/", help="rename as sed would")
    show_transformed: bool = flag("--show-transformed-names", "--show-stored-names", help="print the changed names")
    top_level: str | None = option("--one-top-level", metavar="DIR", implied="", help="extract everything under DIR")
    to_stdout: bool = flag("-O", "--to-stdout", help="extract to standard output")
    old_files: str = either(
        flag("-k", "--keep-old-files", value="error", help="take an existing file as an error"),
        flag("--skip-old-files", value="skip", help="leave existing files alone"),
        flag("--keep-newer-files", value="newer", help="leave newer files alone"),
        flag("-U", "--unlink-first", "--overwrite", "--overwrite-dir", value="", help="replace files (default)"),
    )
    touch: bool = flag("-m", "--touch", help="do not restore times")
    permissions: bool = either(
        flag("-p", "--preserve-permissions", "--same-permissions", help="restore modes without the umask"),
        flag("--no-same-permissions", value=False, help="apply the umask (default)"),
    )
    owner: str | None = option("--owner", metavar="NAME[:UID]", help="store this owner")
    group: str | None = option("--group", metavar="NAME[:GID]", help="store this group")
    mode: str | None = option("--mode", metavar="MODE", help="store modes changed as by chmod")
    mtime: str | None = option("--mtime", metavar="DATE", help="store this time, or that of a file")
    clamp: bool = flag("--clamp-mtime", help="use --mtime only for later times")
    newer: str | None = option(
        "-N", "--newer", "--after-date", "--newer-mtime", metavar="DATE", help="store only files changed since"
    )
    numeric: bool = flag("--numeric-owner", help="use numbers for owners and groups")
    format: str = either(
        option("-H", "--format", metavar="FORMAT", choices=("gnu", "ustar", "pax", "posix"), help="gnu, ustar or pax"),
        flag("--posix", value="pax", help="the same as --format=pax"),
        default="gnu",
    )
    blocking: int = option("-b", "--blocking-factor", metavar="N", default=20, help="pad to N times 512 bytes")
    sort: str = option("--sort", metavar="ORDER", choices=("none", "name"), help="directories are read by name anyway")
    remove_files: bool = flag("--remove-files", help="remove the files once they are stored")
    ignore_failed_read: bool = flag("--ignore-failed-read", help="keep status 0 if a file cannot be read")
    full_time: bool = flag("--full-time", help="list times in full")
    utc: bool = flag("--utc", help="list details, with times in UTC")
    totals: bool = flag("--totals", help="report the archive's size")
    warning: list[str] = option("--warning", metavar="KEYWORD", help="accepted; there are few warnings")
    defaults: bool = flag(
        "-o", "--no-same-owner", "--no-acls", "--no-xattrs", "--no-selinux", "--force-local", "--one-file-system",
        "--delay-directory-restore", "--verbatim-files-from", "--atime-preserve", "-S", "--sparse", "-B",
        "--read-full-records", "-n", "--seek", "--no-seek", help="these hold anyway",
    )  # fmt: skip
    unsupported: None = refused(*_UNSUPPORTED.split())
    names: list[str] = operands("FILE")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """In `tar czf a.tgz dir` the letters take their values from the next words, in order."""
        if not words or words[0].startswith("-"):
            return words
        rest, options = words[:0:-1], []
        for letter in words[0]:
            options.append("-" + letter)
            if letter in "bfCHNTX":
                if not rest:
                    raise UsageError(f"Old option '{letter}' requires an argument.")
                options.append(rest.pop())
        return options + rest[::-1]
