### print
node -p '1 + 1'; node -p '({a: [1, {b: new Map([[1, "x"]])}], s: new Set([null]), d: new Date(0), f() {}})'; node -pe '"é"'
### formatting
node -e 'class P { x = 1n }; console.log("%s=%d", "a", 5, new P(), [-0, undefined], /x/g, Buffer.from("hi"), Array(30).fill(7)); console.table([{a: 1, b: "x"}])'
### json
echo '{"a": [1, 2], "é": "😀"}' > p.json; node -e 'const p = require("./p.json"); p.a.push(3); fs.writeFileSync("p.json", JSON.stringify(p, null, 1))'; cat p.json
### csv from standard input
printf 'a,1\nb,2\n' | node -e 'console.log(Object.fromEntries(require("fs").readFileSync(0, "utf8").trim().split("\n").map(l => l.split(","))))'
### in the middle of a pipe
seq 5000 | node -e 'require("readline").createInterface({input: process.stdin}).on("line", l => console.log(l * 2)).on("close", () => console.log("end"))' | tail -2
### stdin events
echo '[1]' | node -e 'let s = ""; process.stdin.on("data", d => s += d).on("end", () => console.log(JSON.parse(s)))'
### streams
echo abc > f; node -e 'fs.createReadStream("f").pipe(new stream.Transform({transform: (c, _, done) => done(null, String(c).toUpperCase())})).pipe(process.stdout)'
### regular expressions
node -p '[..."a1 b22".matchAll(/(?<l>\p{L})(\d+)/gu)].map(m => m.groups.l + m[2].length).join()'
### walking and rewriting
mkdir -p a/b; echo foo > a/b/x; node -e 'const walk = d => fs.readdirSync(d, {withFileTypes: true}).flatMap(e => e.isDirectory() ? walk(path.join(d, e.name)) : path.join(d, e.name))
for (const f of walk("a")) fs.appendFileSync(f, f + fs.statSync(f).size); fs.cpSync("a", "c/d", {recursive: true}); fs.rmSync("a", {recursive: true})'; cat c/d/b/x; ls
### errors from files
node -e 'try { fs.readFileSync("no") } catch (e) { console.log(e.code, e.message) }; fs.mkdir(".", e => console.log(e.message))'
### statuses
for code in 'process.exit(3)' 'process.exitCode = 4' 'throw new Error("x")' 'let let' 'require("no")' 'setTimeout(() => x)' '(function f() { f() })()'; do node -e "$code"; echo $?; done
### unhandled rejections
for code in 'async function f() { await 1; throw 1 }; f()' '[1].forEach(async x => y)' 'Promise.reject(1)' 'fs.promises.stat("no").then(() => {})' 'new (class { async m() { z } })().m()'; do node -e "$code"; echo $?; done
### handled rejections
node -e 'const f = async a => async b => { throw a + b }; (async () => { try { await (await f(1))(2) } catch (e) { console.log(e) }
console.log(await Promise.allSettled([Promise.reject(4)]), await Promise.reject(5).finally(() => {}).catch(e => e)) })()'
### the order of events
node -e 'setTimeout(() => console.log(4), 20); const t = setInterval(() => { console.log(3); clearInterval(t) }, 1); Promise.resolve().then(() => console.log(2)); process.nextTick(console.log, 1); process.on("exit", console.log)'
### modules
echo 'export const a = 1; export default x => x * 2' > l.mjs; echo 'import f, {a} from "./l.mjs"; import {readFile} from "node:fs/promises"; import path from "path"
console.log(f(a), (await readFile("l.mjs")).length, path.basename(import.meta.url), (await import("os")).EOL)' > m.mjs; node m.mjs
### a package and a shebang
mkdir -p node_modules/p; echo '{"main": "m"}' > node_modules/p/package.json; echo 'exports.v = 7' > node_modules/p/m.js
printf '#!/usr/bin/env node\nconsole.log(require("p").v, process.argv.slice(2), process.env.X, require.main === module)' > s; chmod +x s; X=1 ./s -a b
### child processes
node -e 'const c = child_process; console.log(c.execSync("tr a b", {input: "aa"}).toString(), c.spawnSync("sh", ["-c", "exit 2"]).status)
util.promisify(c.exec)("echo x").then(r => { console.log(r); c.spawn("echo", ["y"]).stdout.on("data", d => console.log(`${d}`)) })'
### urls
node -e 'const u = new URL("../b?x=1 2#h", "https://e.com/a/c"); u.searchParams.append("é", "&"); console.log(u.href, querystring.stringify({a: [1, 2]}))'
### bytes
printf '\0\377' | node -e 'const b = fs.readFileSync(0); process.stdout.write(b.reverse()); console.log(b.toString("base64"), new TextEncoder().encode("é"), btoa("a"))' | od -c
### assert and events
node -e 'const e = new events(); e.once("x", console.log); e.emit("x", 1); e.emit("x", 2); assert.deepStrictEqual({a: [1]}, {a: [1]}); assert.equal(1, 2)'; echo $?
### for await
printf 'a\r\nb' | node --input-type=module -e 'import r from "readline"; for await (const l of r.createInterface({input: process.stdin})) console.log([l])'
### a reader that leaves
node -e 'for (let i = 0; i < 1e5; i++) console.log(i)' 2> /dev/null | head -1
### English numbers and order
node -p '[(-1234567.8915).toLocaleString(), (5).toLocaleString("en-US", {minimumFractionDigits: 2}), ["b", "é", "A", "a", "Z", "_", "1"].sort((a, b) => a.localeCompare(b)), "a10".localeCompare("a9", undefined, {numeric: true})]'
### text and buffers
node -e 'const s = "\ufeffé😀\0%41+".repeat(3000), b = Buffer.from(s); console.log(b.length, Buffer.byteLength(s), b.toString() === s, b.toString("utf8", 3, 7), b.toString("latin1", -1, 4), b.toString("utf8", 5, 2))
console.log(Buffer.from("a\ud800"), Buffer.from("é€", "latin1"), [Buffer.from([0xc3, 0x28, 0xff]).toString()], atob("YQ"), atob(btoa("\xff\0")).length)'
### a large file
seq 200000 | gzip > a; seq 300000 | sed 's/1/é/' > b; node -e 'fs.writeFileSync("c", fs.readFileSync("a")); fs.writeFileSync("d", fs.readFileSync("b", "utf8"))'; cmp a c && cmp b d
