import csv
import io
import json
import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybash import Bash, Limits

PEOPLE = "name,age,city\nAda,36,Oslo\nBo,4,Lima\nCy,,Oslo\n"
CONFIG = """# top
name: "app"  # quoted
base: &base
  port: 80
web:
  <<: *base
  tags: [a, b]
list:
  - one  # first
  - two
"""
FILES = {
    "p.csv": PEOPLE,
    "q.csv": "city,land\nOslo,NO\nRome,IT\n",
    "c.yaml": CONFIG,
    "c.toml": '# top\n[s]\nport = 80  # why\nday = 2020-01-02\nname = "x"\n',
    "d.json": '{"n": "<w>", "l": [{"k": 1}, {"k": 2}], "no": false}',
    ".env": 'A=1 # c\r\nexport B="x\\ny"\r\nC=${A}$(z)\r\n',
}


def run(script, files=FILES, **limits):
    return Bash(files={f"/home/user/{name}": data for name, data in files.items()}, limits=Limits(**limits)).exec(
        script
    )


OUTPUTS = {
    "xan count p.csv; xan headers -j q.csv": "3 city land",
    "xan select 'c*,0' p.csv | xan head -n 1; xan drop name:age p.csv | xan dedup": "city,name Oslo,Ada city Oslo Lima",
    "xan tail -l 1 p.csv | xan behead; xan reverse q.csv | xan slice -i 0": "Cy,,Oslo city,land Rome,IT",
    "xan filter 'age > 5 && city.lower() in [\"oslo\"]' p.csv": "name,age,city Ada,36,Oslo",
    "xan search -ri '^b' p.csv | xan enum | xan rename -s 0 i": "i,name,age,city 0,Bo,4,Lima",
    "xan sort -N -s age p.csv | xan select name; xan top age -l 1 p.csv | xan select 0": "name Cy Bo Ada name Ada",
    "xan map 'age*2-2**3 as x, name[:1]++index() | lower as y' p.csv | xan select x,y": "x,y 64,a0 0,b1 ,c2",
    'xan transform land \'if(_ eq "NO", 1, replace(_, /(.)T/, "$1"))\' q.csv': "city,land Oslo,1 Rome,I",
    "xan agg 'count(), sum(age) as s, mean(age) as m, count(age > 5) as c' p.csv": "count(),s,m,c 3,40,20,1",
    "xan groupby city 'values(name) as n' p.csv | xan explode n | xan implode -s + n": "city,n Oslo,Ada+Cy Lima,Bo",
    "xan frequency -s city p.csv": "field,value,count city,Oslo,2 city,Lima,1",
    "xan stats -s age p.csv": "field,type,count,min,max,mean age,Number,2,4,36,20",
    "xan pivot city 'max(age)' p.csv": "name,Oslo,Lima Ada,36, Bo,,4 Cy,,",
    "xan join --full city p.csv city q.csv": "name,age,city,land Ada,36,Oslo,NO Bo,4,Lima, Cy,,Oslo,NO ,,Rome,IT",
    "xan transpose q.csv; xan merge q.csv q.csv | xan count": "city,Oslo,Rome land,NO,IT 4",
    "xan partition -o o city p.csv >/dev/null; xan cat o/* | xan select 0": "name Bo Ada Cy",
    "xan split -S 2 p.csv >/dev/null; cat p_002.csv": "name,age,city Cy,,Oslo",
    "xan to json p.csv | xan from | cmp - p.csv && xan shuffle p.csv | xan sample 2 | xan count": "2",
    "xan flatmap 'split(land, \"O\") as x' q.csv | xan fmt -t ';'": "city;land;x Oslo;NO;N Oslo;NO; Rome;IT;IT",
    "printf 'a\\n1,2\\n' | xan fixlengths; xan select 1 q.csv -o q.csv; cat q.csv": "a, 1,2 land NO IT",
    "xan view -l 1 -s 1 q.csv": "┌──────┐ │ land │ ├──────┤ │ NO │ └──────┘",
    "xan select age p.csv | xan count; xan map '9007199254740993 % 10 as r' q.csv | xan agg 'max(r)'": "3 max(r) 3",
    "printf 'a,a\\n1,2\\n' > f; xan cat -p f q.csv": "a,a,city,land 1,2,, ,,Oslo,NO ,,Rome,IT",
    "printf 'v;n\\n1.10;1\\n' > f.csv; yq -i '.[0].n = 2' f.csv; cat f.csv": "v;n 1.10;2",
    "printf 'a = 1 ; note\\nb = \"2\"\\nc = #fff\\n' | yq -p ini -o ini": 'a = 1 b = "2" c = #fff',
    "echo '<?xml version=\"1.0\"?><a>1</a>' > f.xml; yq -i '.a = 2' f.xml; cat f.xml": '<?xml version="1.0"?><a>2</a>',
    "yes a,b | xan head -l 1": "a,b a,b",
    "yq .web.port c.yaml; yq e -o=json -I0 .web c.yaml": '80 {"port":80,"tags":["a","b"]}',
    "V=7 yq -n '{a: env(V), b: strenv(V), c: null, d: \"no\", e: 1.50}'": 'a: 7 b: "7" c: null d: "no" e: 1.50',
    "printf 'a-b: 1\\n---\\na-b: 2\\n' | yq .a-b": "1 --- 2",
    "echo '<a i=\"1\"><b>x</b><b>y</b></a>' | yq -p xml -o json -c": '{"a":{"+@i":"1","b":["x","y"]}}',
    "yq -o xml '{r: {n}}' d.json; yq -o csv .l d.json; yq -o props .l d.json": (
        "<r> <n>&lt;w&gt;</n> </r> k 1 2 0.k = 1 1.k = 2"
    ),
    "printf 'm: 0755\\nn:\\nd: 2020-13-01\\n' | yq '.x = .m + 1'": "m: 0755 n: d: 2020-13-01 x: 756",
    "echo 'm: 0755' | yq .m; echo 'm: 0x10' | yq -o json .m": "0755 16",
    "echo '# c' > f; yq -i '.a = 1' f; cat f; yq '.a | type == \"!!int\"' f": "# c a: 1 true",
    "yq 'map(.age) | add' p.csv; printf '[s]\\nk = 1\\n' | yq -p ini -o toml": "40 [s] k = 1",
    "printf -- '---\\nt: x\\n---\\nbody\\n' | yq --front-matter=process '.t = 1'": "--- t: 1 --- body",
    "csv sort age p.csv | csv filter city = Oslo | csv select 1; csv filter age '>' 5 p.csv | csv count": (
        "name Cy Ada 1"
    ),
    "json get .l.1.k d.json; echo {} | json set .a.b -3; json keys d.json; json type d.json": (
        '2 {"a":{"b":-3}} l n no object'
    ),
    "yaml get list.0 c.yaml; tomlq s.day c.toml; tomlq -r s.name c.toml": 'one "2020-01-02" x',
    "echo '{{n}} {{#each l}}{{@index}}={{k}} {{/each}}{{#if no}}a{{else}}b{{/if}}' | template -ed d.json": (
        "&lt;w&gt; 0=1 1=2 b"
    ),
    "assert 1 -lt 2 && assert -f nope 'no file' 2>&1; echo $?": "assertion failed: no file 1",
    'A=0; dotenv; echo "$A $B $C"; dotenv -oe; printenv A; dotenv nope 2>/dev/null; echo $?': "0 x y 1$(z) 1 1",
    "glob '*.c' a.c b.h; glob --files '*.csv'; glob -q x y; echo $?": "a.c p.csv q.csv 1",
    "log debug a; log info b k=v; LOG_FORMAT=json log warn c k=v": (
        '[INFO] b k=v {"level":"WARN","message":"c","k":"v"}'
    ),
    "retry -q -n 5 -d 0 -- sh -c 'echo >> n; test $(wc -l < n) = 3'; echo $?; wc -l < n": "0 3",
    "semver sort 1.10.0 1.2.0 1.2.0-rc.10 1.2.0-rc.9; semver bump minor v1.2.3": (
        "1.2.0-rc.9 1.2.0-rc.10 1.2.0 1.10.0 1.3.0"
    ),
    "verify p.csv $(md5sum < p.csv | cut -c-32); verify -q p.csv 00; echo $?": "p.csv: OK 1",
    "parallel echo {2} {1/.} ::: d/a.c 'b;c' ::: 1; seq 3 | parallel test 1 =; echo $?": "1 a 1 b;c 2",
    "mkfifo f; parallel ::: 'cat f' 'echo met > f'": "met",
    "echo '# a <b>' | markdown": "<h1>a &lt;b&gt;</h1>",
    "echo '<title>t</title><h2>a</h2><ul><li><i>b</i><li>&lt;c</ul><script>x</script>' | html-to-markdown": (
        "## a - _b_ - \\<c"
    ),
}


@pytest.mark.parametrize("script", OUTPUTS)
def test_output(script):
    result = run(script)
    assert (" ".join(result.stdout.split()), result.stderr) == (OUTPUTS[script], "")


def test_edits_keep_comments():
    edited = run("yq -i '.base.port = 81 | .list += [\"x\"]' c.yaml; cat c.yaml").stdout
    assert edited == CONFIG.replace("80", "81") + "  - x\n"
    assert run("yq -i '.s.port += 1' c.toml; cat c.toml").stdout == FILES["c.toml"].replace("80", "81")
    assert run("yq -i '.name + 1' c.yaml; cat c.yaml").stdout == CONFIG


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + PEOPLE.replace("\n", "\r\n"),
        PEOPLE.replace(",", ";"),
        "sep=;\n" + PEOPLE.replace(",", ";"),
        PEOPLE.replace(",", "\t"),
        PEOPLE.replace(",", ", "),
        PEOPLE.replace("\n", ",\n"),
        "\n" + PEOPLE.replace("\n", "\n,,\n\n"),
        "Staff,,\n\n" + PEOPLE,
    ],
)
@pytest.mark.parametrize(
    "script",
    ["xan fmt f", "yq -p csv -o csv f", "sqlite3 -csv -header '' '.import f t' 'select * from t' | tr -d '\"'"],
)
def test_tables_as_people_save_them(saved, script):
    assert run(script, {"f": saved}).stdout == PEOPLE


@pytest.mark.parametrize(
    ("script", "data", "message"),
    [
        ("xan count f", PEOPLE.encode("utf-16"), "not UTF-8"),
        ("xan count f", 'a\n"b\nc\n', "line 2: a quote is never closed"),
        ("xan count f", "a,b\n1,2\n3\n", "row 2"),
        ("xan agg 'sum(b)' f", "a;b\nx;1,5\n", "'1,5' is not a number"),
        ("sqlite3 '' '.import f t'", "a;b\nx;1,5\n", "decimal comma"),
        ("xan sort f", "day\n01/02/2024\n31/12/2023\n", "YYYY-MM-DD"),
        ("xan map 'len()' f", "a\n1\n", "wrong arguments"),
        ("yq f", "a: 1\na: 2\n", "twice"),
        ("yq -i -p ini . f", "; why\na = 1\n", "would lose"),
        ("yq -i -p xml . f", "<a><b/><c/><b/></a>", "would lose"),
        ("yq f", "&a [*a]", "alias"),
        ("yq -p xml f", '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "entities"),
        ("dotenv f", "A=1\nB='x\n", "line 2"),
    ],
)
def test_bad_input_names_its_cause(script, data, message):
    result = run(script, {"f": data})
    assert result.exit_code == 1
    assert message in result.stderr


def test_doubtful_cells_are_named():
    result = run("yq -p csv -o json -c 'map(.b)' f", {"f": 'a,b\nx,"1,234"\ny,1.5E+03\nTotal,007\n'})
    assert result.stdout == '["1,234",1.5E+3,"007"]\n'
    assert "'1,234' is not a plain number" in result.stderr
    assert "looks like a total" in result.stderr


@pytest.mark.parametrize("cell", ["(17)", "17-", "−17", "n/a", "３"])
def test_a_cell_that_sqlite_would_add_up_wrongly_is_named(cell):
    assert f"'{cell}' is not a plain number" in run("sqlite3 '' '.import f t'", {"f": f"n\n1\n2\n{cell}\n"}).stderr


ENDLESS = "with recursive n(i) as (select 1 union all select i+1 from n)"
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50))


@pytest.mark.parametrize(
    ("script", "data", "limit"),
    [
        (f"sqlite3 '' '{ENDLESS} select count(*) from n'", "", "timeout"),
        (f"sqlite3 '' '{ENDLESS} select zeroblob(1000000) || i as b from n order by b'", "", "memory"),
        ("sqlite3 '' 'select randomblob(900000000)'", "", "memory"),
        ("yq f", ALIASES, "memory"),
        ("yq f", "- " * 5000, "nesting"),
        ("yq f", "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(210)), "nesting"),
        ("yq -p xml f", "<a>" * 5000 + "</a>" * 5000, "nesting"),
        ("tomlq a f", "a." * 5000 + "a = 1", "nesting"),
        ("markdown f", ">" * 5000 + "a", "nesting"),
        ("html-to-markdown f", "<div>" * 5000, "nesting"),
        ('xan filter "$(cat f)" f', "(" * 5000, "nesting"),
    ],
    ids=lambda value: value[:20],
)
def test_limits(script, data, limit):
    assert run(script, {"f": data}, memory=32 << 20, timeout=0.2 if limit == "timeout" else 30).limit == limit


def test_sqlite_reaches_no_host_file(tmp_path):
    statements = [
        f"attach '{tmp_path}/a' as a; create table a.t(x)",
        f"attach '{tmp_path}' || '/b' as b; create table b.t(x)",
        f"attach /**/ 'file:{tmp_path}/c' as c; create table c.t(x)",
        f"create table t(x); vacuum into '{tmp_path}/d'",
        f"create table t(x); vacuum into '{tmp_path}' || '/e'",
        f"pragma temp_store_directory='{tmp_path}'",
    ]
    assert [run(f'sqlite3 d "{sql}"').exit_code for sql in statements] == [1, 23, 23, 1, 23, 23]
    assert not list(tmp_path.iterdir())


@pytest.mark.host_only
def test_sqlite_leaves_the_hosts_heap_limit_high():
    run("sqlite3 '' 'select 1'", memory=8 << 20)
    connection = sqlite3.connect(":memory:")
    assert connection.execute("select length(randomblob(20000000))").fetchall() == [(20_000_000,)]
    connection.close()


def test_sqlite_restores_over_a_database_in_use():
    script = "sqlite3 '' '.import p.csv u' '.restore d' '.import p.csv t' '.tables'"
    assert run(f"sqlite3 d 'create table k(x)'; {script}").stdout.split() == ["k", "t"]


def test_sqlite_writers_lose_nothing():
    script = "sqlite3 d 'create table t(x)'; for i in {1..20}; do sqlite3 d 'insert into t values (1)' & done; wait"
    assert run(script + "; sqlite3 d 'select count(*) from t'").stdout == "20\n"


TEXT = st.text("ab01 .:-#\"'\n,;é[~", max_size=6) | st.sampled_from(["null", "true", "1e3", "0x1", "2020-01-02", "<<"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-99, 99) | st.just(1.5) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(VALUES, VALUES)
def test_yaml_round_trip_and_edit(old, new):
    files = {"old.json": json.dumps([old]), "new.json": json.dumps([new])}
    script = (
        'yq -o yaml old.json > f; yq -o json -c f; yq -i --arg v "$(< new.json)" "\\$v|fromjson" f; yq -o json -c f'
    )
    assert [*map(json.loads, run(script, files).stdout.splitlines())] == [[old], [new]]


def test_quoted_newlines_across_blocks():
    rows = [["a", "b"], *([str(number), 'x\n"y",\n' * (number % 9)] for number in range(9000))]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    assert run("cat f | xan fmt", {"f": text.getvalue()}).stdout == text.getvalue()
