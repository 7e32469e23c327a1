### order of outputs
j() { jq -nc "$1" 2>&1; }
j '[(1,2) + (10,20)]'; j '[{a:(1,2), ("b","c"):(3,4)}]'; j '["\(1,2)-\(3,4)"]'; j '[[[1,2],[3,4]] | (.[0],.[1])[0,1]]'
j '[range(0,1;3,4)]'; j '[(true,false) and (true,null), ((false,1) or (2,false))]'; j '[pow(2,3;1,2)]'; j '1, error("x"), 2'
j '[(null,1,false,2) // 3, (empty // 4)]'; j '[if (true,false) then 1,2 else 3 end]'; j '[1 + 2 as $x | $x * 2]'
### numbers
j() { jq -nc "$1" 2>&1; }
j '[1.0, 1.50, 1e2, 0.00001, 100000000000000000001, -1.10, 3.0 + 0, 1/3, 4/2, 1e17 * 1, 1e15 * 10, 12345678901234567 * 10, 0 * -1]'
j '[9007199254740993 + 0, 5 % -3, -5 % 3, 5.9 % 2.1, nan, infinite, 1e1000, 0.1 + 0.2, 1e-7 * 1, ([nan] | sort), nan < nan, nan == nan]'
j '[1 == true, [0] == [false], ({a:1} | contains({a:true})), ([1,true,0,false] | unique), [1,true] - [1], 1 == 1.0]'
j '[2.5, -2.5, -0.2 | round, floor, ceil, fabs, trunc]'; j '[0, -1 | log, sqrt]'; j '["1.50", " 1", "0x1", "1e3", "" | try tonumber catch "no"]'
echo '[12.5e123456789, -0, 1.0, 1E400, 007, nan, 0.10, -0.0]' | jq -c '., map(. + 0), map(tostring)'
### paths and assignment
j() { echo '{"a":[1,2,3,4],"b":{"c":null,"d":"x"}}' | jq -c "$1" 2>&1; }
j '.a[1:3] = ["x"]'; j '.a[] |= select(. % 2 == 0)'; j 'del(.a[0,2], .b.c)'; j '.b.c //= 5 | .a[-1] *= 2'; j '.n.m[2] = 1'; j '.a[0] = (1,2)'
j '[paths(type == "number")]'; j '(.. | numbers) += 1'; j 'pick(.b.d, .a[1])'; j '[path(first(.a[]), limit(2; .b[]), (.x // .b))]'; j 'path(1)'
j '.b |= with_entries(.key |= ascii_upcase)'; j '[tostream] | fromstream(.[])'; j '(.b, .b.d) |= {d: ., e: .}'; j 'to_entries[1]'; j '.a[1:][0] = 9'
j 'def p(f): def r: f | ., r; r; [path(limit(2; p(.b, .x)))]'; j 'def f(g): if false then f(g) else g end; f(.a[0]) = 0'; j 'del(.a[] | select(. > 2))'
j 'map_values(length)'; j '1 | map_values(.)'; j 'walk(if type == "number" then . + 1 end)'; j 'getpath(["b","c"]) = 1'; j 'path(last(.a[]))'; j 'del(..)'
### reduce shares nothing that it changes
j() { jq -nc "$1" 2>&1; }
j '{a:1} as $x | reduce ("b","c") as $k ($x; .[$k] = 1) | [., $x]'; j 'reduce (1,2) as $i ({}; .["k\($i)"] = .)'; j 'reduce (1,2) as $i ([]; . + [.])'
j '[1] as $x | reduce ($x,$x) as $y (null; . + $y) | [., $x]'; j 'reduce (1,2) as $i ({a:{n:0}}; .b = .a | .a.n += 1)'
j '[foreach (1,2) as $i ({}; .["k\($i)"] = 1)]'; j 'reduce (1,2) as $i (0; empty)'; j 'reduce (1,2) as $i ([0]; . as $s | .[$i] = $s)'
j '[foreach (1,2) as $i (0; if $i == 1 then empty else . end)]'; j '[[1],[2]] | add, .'; j '[{a:1},{b:2}] | add, .'; j '[{a:1},{b:2}] | INDEX(.a)'
j '{a:{n:[0]}} as $x | reduce (1,2) as $i ($x; .a.n += [$i]) | [., $x]'; j 'reduce (1,2) as $i ({a:{}}; .a.b = .a)'; j 'reduce (1,2) as $i ({a:[0]}; .a += .a)'
j '[1] as $x | reduce (1,2) as $i ({}; .a += $x | .b += $x) | [., $x]'; j 'reduce (1,2) as $i ({a:[[0],[1]]}; .b = .a | .a[1:][0] += [$i])'
j 'reduce range(50000) as $i ({}; .seen["k\($i)"] += 1 | .all += [$i]) | map(length)'; j 'reduce 1 as $i ([[1]]; .[[1]] += [1])'
### functions and recursion
j() { jq -nc "$1" 2>&1; }
j 'def f: if . < 100000 then . + 1 | f end; 0 | f'; j 'def sum: if . == 0 then 0 else . + (. - 1 | sum) end; 5000 | sum'
j '[limit(3; def f: ., (. + 1 | f); 0 | f)]'; j 'last(limit(20000; 0 | recurse(. + 1)))'; j '[1 | while(. < 20; . * 2)]'; j '[limit(3; 1 | repeat(. * 2))]'
j 'def f($a; g): [$a, g, a]; f(1,2; 3)'; j 'def f: def g: 1; g; def g: 2; [f, g]'; j 'def f: if . > 3 then error("deep") else . + 1 | f end; try (0 | f) catch .'
j 'def a: 1; def b: a + a + a; def c: b + b + b; def d: c + c + c; def e: d + d + d; e'; j '[label $out | range(9) | ., (select(. == 2) | break $out)]'
j '[[1], {a:2} | . as [$x] ?// {a:$x} | $x]'; j '. as {a:[$b], $c} | [$b, $c]'; j 'try error({a:1}) catch .a'; j '[(1, error("x"), 2)?]'; j '$__loc__'
j 'label $out | try break $out catch 1'
j '[try (1,2) catch 0 | if . == 2 then error("outside") end]'; j '[.[]?, .a?, (1 | .a?), (1 | .a? // 2)]'; j '[1,2] | . as [$a] | {$a, "b": 1, "c\(1)": 2}'
### programs with many levels
jq -nc "[1] | $(for i in $(seq 30); do printf '[.][] | '; done) ."; jq -nc "{$(for i in $(seq 30); do printf "k$i: (1 | select(.)),"; done)} | length"
jq -nc "25 | if . == 0 then 0 $(for i in $(seq 40); do printf "elif . == $i then -$i "; done) end"; jq -nc "$(printf '(%.0s' $(seq 25))1$(printf ' | (., empty))%.0s' $(seq 25))"
jq -nc 'reduce range(150) as $_ ([]; [.]) | (tojson | fromjson | flatten), (tojson | length)'
### strings
j() { jq -nr "$1" 2>&1; }
j '"a,b, c" | split(", *"; null), (. / ","), ascii_upcase, index(","), .[2:4], @base64, @uri, test("B"; "i") | tojson'
j '[1, "a\"b\t", null, true] | @csv, @tsv, @sh, @html, join("-"), @json "x\(.)"'; j '"é😀\u007f\u0001" | length, utf8bytelength, tojson, (explode | implode | length)'
j '"ab12cd" | sub("(?<n>\\d+)"; "<\(.n)>"), gsub("[a-z]"; "x", "y"), gsub(""; "-"), ([scan("(\\w)(\\d)")], capture("(?<x>z)?b"), [match("(x)?(1)")] | tojson)'
j '"ab" * 2, "ab" * 0, ("ab" * -1), (" a " | trim, ltrimstr(" "))'; j '"a" | @base32'; j '1700000000 | todate, (gmtime | tojson, mktime), strftime("%A %e %b %j")'
j '"2024-02-29T01:02:03Z" | fromdate'; j '"10 Mar 24" | strptime("%d %b %y") | tojson'; j '"x" | fromdate'; TZ=Asia/Tokyo j '0 | strflocaltime("%H %Z"), localtime[3]'
### collections
j() { echo '[{"a":2,"b":"x"},{"a":1,"b":"y"},{"a":2,"b":"w"},{"b":null}]' | jq -c "$1" 2>&1; }
j 'sort_by(.a, .b)'; j 'group_by(.a) | map(length)'; j 'unique_by(.a)'; j 'min_by(.a), max_by(.a)'; j 'map(.a) | add, min, any, all, indices(2), reverse'
j '[.[].b | IN("x", "y")]'; j 'sort | .[0]'; j '[[1,2],[3]] | transpose, flatten, [combinations]'; j '[{k:"a", v:1}] | from_entries'; j '[{key:1, value:1}] | from_entries'
j '.[0] * {b:{c:1}} * {b:{d:2}}'; j 'nth(1; .[]), [skip(3; .[])], isempty(.[])'; j '{(.[0].a): 1}'; j '.[0] | keys, has("a"), in({})'; j '[last(empty)], [nth(9; 1)]'; j '"a" | abs'; j 'null | abs'
### marks belong to words
jq -nc '"e\u0301te\u0301 \u0915\u093f a_b" | [scan("\\w+")], [match("\\b"; "g").offset][:2], gsub("\\W"; "-")'
