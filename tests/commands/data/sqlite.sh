### each mode
sqlite3 d "create table t(id, name, x); insert into t values (1,'a b',1.5),(22,'q\"<,''',null),(333,'',2.0)"
for mode in list csv json line column table box markdown tabs quote html ascii; do
  sqlite3 -$mode d 'select * from t'; sqlite3 -header -$mode d 'select * from t; select 1 where 0'
done
sqlite3 d '.mode insert new' 'select * from t' '.mode csv' 'select * from t' '.mode column' 'select * from t'
### separators and null
sqlite3 -separator ';' -newline '!' -nullvalue NIL :memory: 'select 1, null union select 2, 3'
sqlite3 --csv --header :memory: 'select 1 as "a b", 1e100, 0.1+0.2, 1/3.0, 100.0'
### wide and tall cells
sqlite3 -box :memory: "select 'a' || char(10) || 'bc' as x, 'é' as y union all select 'z', 'w'"
sqlite3 :memory: '.mode column' '.width -6 4' 'select 1 as a, 2 as b'
### schema and dump
sqlite3 d <<'SQL'
create table a(id integer primary key autoincrement, s text); -- a comment; with a semicolon
create table "b c"(x blob);
create index i on a(s);
create view v as select s from a;
create trigger g after insert on a begin insert into "b c" values (x'0aff'); end;
insert into a(s) values ('it''s; so');
.tables
.indexes
.schema
SQL
sqlite3 d .dump | sqlite3 e; sqlite3 e 'select * from a; select hex(x) from "b c"'
sqlite3 d '.dump b%'
### errors
sqlite3 :memory: 'select * from nope' 2>&1; echo $?
sqlite3 :memory: 'create table t(a unique); insert into t values (1),(1)' 2>&1; echo $?
printf 'select 1;\nselect * from nope;\nselect 2;\n' | sqlite3 2>&1; echo $?
printf 'select 1;\nselect * from nope;\nselect 2;\n' | sqlite3 -bail 2>/dev/null; echo $?
echo text-that-is-no-database > f; sqlite3 f 'select * from sqlite_master' 2>/dev/null; echo $?; cat f
### transactions
sqlite3 d 'create table t(a); insert into t values (1); begin; insert into t values (2)'
sqlite3 d 'insert into t values (3); oops' 2>/dev/null
sqlite3 -readonly d 'delete from t' 2>/dev/null; echo $?
sqlite3 d 'vacuum; select * from t'
### import
printf 'name,n\n"a,b",1\n"c\nd",2\n' > a.csv
sqlite3 d '.import --csv a.csv t' '.schema' 'create table u(s, n integer)' '.import --csv --skip 1 a.csv u' 'select sum(n) from u; select * from t'
printf 'x\ty\n1\t2\n' | sqlite3 :memory: '.mode tabs' '.import /dev/stdin t' 'select y, x from t'
### other files
sqlite3 a "create table t(x); insert into t values (1); attach 'b' as b; create table b.u as select x+1 from t; vacuum into 'c'"
sqlite3 b 'select * from u'; sqlite3 c '.backup e' '.open b' '.tables'; sqlite3 f '.restore e'; sqlite3 f 'select * from t'
echo 'select 7;' > s.sql; printf '%s\n' '.once o' 'select 5;' 'select 6;' '.read s.sql' '.print a  "b c"' | sqlite3 a; cat o
### time zones
TZ=America/New_York sqlite3 :memory: "select datetime(0,'unixepoch','localtime'), datetime('2020-07-01 12:00','utc')"
### regexp
sqlite3 :memory: "select 'abc' regexp '^a.c$', 'x' regexp 'y'"
### a dump quotes every keyword
sqlite3 :memory: 'create table "having"(a); insert into "having" values (-0.0)' .dump | sqlite3 d; sqlite3 d 'select * from "having"'
### an import prefers the mode's separator
printf 'Smith, John|2\nDoe, Jane|4\n' > f; sqlite3 :memory: 'create table t(a, b)' '.import f t' 'select a from t'
printf 'a;b\nc;d\n' > f; sqlite3 :memory: 'create table t(a)' '.import --csv f t' 'select * from t'
### opening a database makes its file
sqlite3 new.db ''; wc -c new.db
### many rows of like and unlike types
for mode in list csv json quote tabs; do sqlite3 -$mode -header :memory: "with n(i) as (select 1 union all select i + 1 from n limit 3000)
  select i as \"100%\", iif('$mode' in ('json', 'quote'), 0, i / 4.0) as f, 'a' || i as t, iif(i = 2000, 'x, \"y', 'z') as q, iif(i > 1500, null, i) as m from n" | cksum; done
sqlite3 -csv -separator . :memory: 'select 1.5, -2, -0.0, 1e15'
### a trigger, and the lines of errors
printf 'create table t(a);\ncreate trigger r after insert on t begin\n select 1; select 2;\nend;\nbad;\n\nselect 3; worse' | sqlite3 2>&1 | grep -o '^3\|line [0-9]*' | sort
