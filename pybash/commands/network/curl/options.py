"""curl's command line."""

from typing import Any

from pybash.commands import Arguments, either, flag, operands, option, refused
from pybash.commands.network.bodies import seconds


def _tagged(*spellings: str, help: str, metavar: str = "DATA") -> Any:
    """The value comes with the option's name, since several fill one list."""
    return option(*spellings, metavar=metavar, help=help, parse=lambda text: (spellings[-1], text))


class Options(Arguments):
    help_spellings = ("-h",)
    version_spellings = ("-V",)

    method: str | None = option("-X", "--request", metavar="METHOD", help="use this method")
    headers: list[str] = option("-H", "--header", metavar="HEADER", help="add 'Name: value'; 'Name:' removes; @FILE")
    data: list[tuple[str, str]] = either(
        _tagged("-d", "--data-ascii", "--data", help="post DATA, or @FILE without its line ends"),
        _tagged("--data-binary", help="post DATA, or @FILE as it is"),
        _tagged("--data-raw", help="post DATA, even if it starts with @"),
        _tagged("--data-urlencode", help="post [NAME=]TEXT or [NAME]@FILE, encoded"),
        _tagged("--json", help="post DATA or @FILE as JSON"),
    )
    form: list[tuple[str, str]] = either(
        _tagged("-F", "--form", metavar="NAME=VALUE", help="post a multipart field; @FILE uploads, <FILE reads"),
        _tagged("--form-string", metavar="NAME=TEXT", help="post a multipart field as it is"),
    )
    uploads: list[str] = option("-T", "--upload-file", metavar="FILE", help="send FILE with PUT")
    get: bool = flag("-G", "--get", help="put the data in the query, and use GET")
    query: list[str] = option("--url-query", metavar="DATA", help="add to the query, encoded like --data-urlencode")
    user: str | None = option("-u", "--user", metavar="USER:PASSWORD", help="log in with basic authentication")
    bearer: str | None = option("--oauth2-bearer", metavar="TOKEN", help="log in with a bearer token")
    agent: str = option("-A", "--user-agent", metavar="NAME", default="curl/7.88.1", help="send this User-Agent")
    referer: str = option("-e", "--referer", metavar="URL", default="", help="send this Referer")
    range: str = option("-r", "--range", metavar="FROM-TO", default="", help="ask for these bytes")
    cookies: list[str] = option("-b", "--cookie", metavar="DATA", help="send NAME=VALUE, or the cookies in a file")
    jar: str | None = option("-c", "--cookie-jar", metavar="FILE", help="save the cookies in FILE")
    compressed: bool = flag("--compressed", help="ask for gzip or deflate, and decompress")
    head: bool = flag("-I", "--head", help="fetch the headers only")
    include: bool = flag("-i", "--include", "--show-headers", help="put the headers before the body")
    dump: str | None = option("-D", "--dump-header", metavar="FILE", help="write the headers to FILE")
    outputs: list[str | bool] = either(
        option("-o", "--output", metavar="FILE", help="write the body to FILE"),
        flag("-O", "--remote-name", help="write the body to a file named as in the URL"),
    )
    all_remote: bool = flag("--remote-name-all", help="use -O for every URL")
    offered_name: bool = flag("-J", "--remote-header-name", help="with -O, take the name that the server offers")
    directory: str = option("--output-dir", metavar="DIR", default="", help="save files in DIR")
    create_dirs: bool = flag("--create-dirs", help="make the directories that the output needs")
    resume: str | None = option("-C", "--continue-at", metavar="OFFSET", help="resume; - takes the file's size")
    follow: bool = flag("-L", "--location", help="follow redirects")
    max_redirects: int = option("--max-redirs", metavar="N", default=50, help="follow no more than N")
    fail: str = either(
        flag("-f", "--fail", value="quietly", help="end with status 22, and no body, on an HTTP error"),
        flag("--fail-with-body", value="with body", help="the same, but keep the body"),
        default="",
    )
    fail_early: bool = flag("--fail-early", help="stop at the first URL that fails")
    silent: bool = flag("-s", "--silent", help="print no errors")
    show_error: bool = flag("-S", "--show-error", help="print errors in spite of -s")
    verbose: bool = flag("-v", "--verbose", help="show the headers of both sides on standard error")
    write_out: str = option("-w", "--write-out", metavar="FORMAT", default="", help="print facts such as %{http_code}")
    max_time: float = option("-m", "--max-time", metavar="SECONDS", parse=seconds, help="limit each transfer")
    connect_timeout: float = option("--connect-timeout", metavar="SECONDS", parse=seconds, help="limit connecting")
    retries: int = option("--retry", metavar="N", default=0, help="try again after timeouts and passing HTTP errors")
    retry_delay: float = option("--retry-delay", metavar="SECONDS", parse=seconds, help="wait this long in between")
    retry_time: float = option("--retry-max-time", metavar="SECONDS", parse=seconds, help="stop retrying after this")
    retry_refused: bool = flag("--retry-connrefused", help="retry a refused connection too")
    retry_all: bool = flag("--retry-all-errors", help="retry every error")
    literal: bool = flag("-g", "--globoff", help="take {} and [] in URLs as they are")
    protocols: str | None = option("--proto", choices=("=https",), metavar="=https", help="use HTTPS alone")
    insecure: bool = flag("-k", "--insecure", help="accepted, but a bad certificate is still an error")
    usual: bool = flag(
        *("-#", "--progress-bar", "--no-progress-meter", "-N", "--no-buffer", "-q", "--disable", "--basic"),
        *("--http1.1", "--tlsv1.2", "--no-keepalive"),
        help="accepted: there is no progress meter, buffer or .curlrc",
    )
    more_urls: list[str] = option("--url", metavar="URL", help="fetch this URL")
    hosts: None = refused(
        *("-x", "--proxy", "--noproxy", "--socks5", "--resolve", "--connect-to", "--unix-socket", "--interface"),
        *("-n", "--netrc", "--cacert", "--capath", "-E", "--cert", "--key", "--path-as-is", "--location-trusted"),
        why="is not available: the sandbox's host decides how to connect",
    )
    others: None = refused(
        *("-K", "--config", "-:", "--next", "-Z", "--parallel", "-0", "--http1.0", "--http2", "--http3", "-4", "-6"),
        *("--digest", "--ntlm", "--negotiate", "--anyauth", "--aws-sigv4", "--limit-rate", "--max-filesize", "-z"),
        *("--time-cond", "-R", "--remote-time", "--trace", "--trace-ascii", "--raw", "--stderr", "--tlsv1.3"),
    )
    urls: list[str] = operands("URL")
