"""The builtins that are written in jq, one to a line. Names that start with an underscore are internal."""

_SOURCE = r"""
def select(f): if f then . else empty end;
def values: select(. != null);
def nulls: select(. == null);
def booleans: select(type == "boolean");
def numbers: select(type == "number");
def strings: select(type == "string");
def arrays: select(type == "array");
def objects: select(type == "object");
def iterables: select(type | . == "array" or . == "object");
def scalars: select(type | . != "array" and . != "object");
def finites: select(isfinite);
def normals: select(isnormal);
def isfinite: type == "number" and (isinfinite | not);
def error(message): message | error;
def range($stop): _range(0; $stop; null);
def range($start; $stop): _range($start; $stop; null);
def range($start; $stop; $step): _range($start; $stop; $step);
def first: .[0];
def last: .[-1];
def nth($n): .[$n];
def last(f): reduce f as $item ([]; [$item]) | select(. != []) | . as [$item] | $item;
def nth($n; f): if $n < 0 then error("nth doesn't support negative indices") else first(skip($n; f)) end;
def limit($n; f): if $n > 0 then label $done | foreach f as $item (0; . + 1; $item, (select(. >= $n) | break $done))
    elif $n == 0 then empty else error("limit doesn't support negative count") end;
def skip($n; f): if $n >= 0 then foreach f as $item (0; . + 1; select(. > $n) | $item)
    else error("skip doesn't support negative count") end;
def isempty(f): (first(f | 1) // 0) == 0;
def any(f; condition): isempty(f | select(condition)) | not;
def all(f; condition): isempty(f | select(condition | not));
def any(condition): any(.[]; condition);
def all(condition): all(.[]; condition);
def any: any(.);
def all: all(.);
def IN(f): . as $value | any(f; . == $value);
def IN(source; f): any(source == f; .);
def INDEX(rows; key): reduce rows as $row ({}; ($row | key | tostring) as $key | .[$key] = $row);
def INDEX(key): INDEX(.[]; key);
def JOIN($table; rows; key): rows | [., $table[key]];
def JOIN($table; rows; key; combine): JOIN($table; rows; key) | combine;
def JOIN($table; key): [JOIN($table; .[]; key)];
def in(container): . as $key | container | has($key);
def inside(container): . as $part | container | contains($part);
def add(f): [f] | add;
def recurse(f): def down: ., (f | down); down;
def recurse(f; condition): recurse(f | select(condition));
def repeat(f): def again: f, again; again;
def while(condition; step): def loop: select(condition) | ., (step | loop); loop;
def until(condition; step): _until(condition; step; def loop: if condition then . else step | loop end; loop);
def walk(f): def visit: if type == "array" then [.[] | if type == "array" or type == "object" then visit else f end]
    elif type == "object" then map_values(if type == "array" or type == "object" then visit else f end) end | f; visit;
def map_values(f): if type == "object" then [keys_unsorted[] as $key | first(.[$key] | f) | [$key, .]] | _object
    else [.[] | first(f)] end;
def with_entries(f): to_entries | map(f) | from_entries;
def del(f): delpaths([path(f)]);
def paths: _each(_paths);
def paths(f): path(.. | select(f)) | select(. != []);
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));
def sort_by(f): _sort_by(map([f]));
def group_by(f): _group_by(map([f]));
def unique_by(f): _unique_by(map([f]));
def min_by(f): _min_by(map([f]));
def max_by(f): _max_by(map([f]));
def flatten: flatten(infinite);
def index($part): indices($part) | .[0];
def rindex($part): indices($part) | .[-1];
def trimstr($end): ltrimstr($end) | rtrimstr($end);
def combinations: _each(_combinations);
def combinations(n): . as $choices | [range(n) | $choices] | combinations;
def transpose: . as $rows | [range(map(length) | max // 0) as $column | $rows | map(.[$column])];
def tostream: _each(_events);
def fromstream(events): foreach events as $event ({}; if .done then {} end | ($event[0] | length) as $depth
    | if ($event | length) == 2 then {value: (.value | setpath($event[0]; $event[1])), done: ($depth == 0)}
    else .done = ($depth == 1) end; select(.done) | .value);
def truncate_stream(events): . as $depth | null | events | select(.[0] | length > $depth) | .[0] |= .[$depth:];
def match(regex): regex as $given | _regex($given) as [$regex, $flags] | match($regex; $flags);
def match(regex; flags): _matches(regex; flags)[];
def capture(regex): match(regex) | _named;
def capture(regex; flags): match(regex; flags) | _named;
def scan(regex): scan(regex; null);
def scan($regex; $flags): _scan($regex; $flags)[];
def splits(regex): splits(regex; null);
def splits($regex; $flags): split($regex; $flags)[];
def sub(regex; replacement): sub(regex; replacement; "");
def gsub(regex; replacement): sub(regex; replacement; "g");
def gsub(regex; replacement; flags): sub(regex; replacement; flags + "g");
def sub($regex; replacement; $flags): _cut($regex; $flags) as [$gaps, $captures]
    | _each(_splice($gaps; [$captures[] | [replacement]]));
def todateiso8601: strftime("%Y-%m-%dT%H:%M:%SZ");
def fromdateiso8601: strptime("%Y-%m-%dT%H:%M:%SZ") | mktime;
def todate: todateiso8601;
def fromdate: fromdateiso8601;
def localtime: _localtime(env.TZ);
def strflocaltime(format): _strflocaltime(format; env.TZ);
def env: _host("env"; null);
def input: _host("input"; null) | if . then .[0] else error("break") end;
def inputs: label $end | _range(0; infinite; null) | _host("inputs"; null)
    | if . then _each(.) else break $end end;
def input_filename: _host("filename"; null);
def input_line_number: _host("line"; null);
def debug: _host("stderr"; "\(["DEBUG:", .])\n") as $_ | .;
def debug(message): (message | debug | empty), .;
def stderr: _host("stderr"; tostring) as $_ | .;
def halt_error: halt_error(5);
def have_decnum: true;
def have_literal_numbers: true;
def get_search_list: _host("search"; null);
"""


def _index(source: str) -> dict[str, str]:
    definitions = {}
    for text in source.split("\ndef ")[1:]:
        name, parenthesis, parameters = text.partition(":")[0].partition("(")
        definitions[f"{name}/{parameters.count(';') + len(parenthesis)}"] = "def " + text
    return definitions


PRELUDE = _index(_SOURCE)
