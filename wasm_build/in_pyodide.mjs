// Runs a Python file in Pyodide, with each folder at /NAME: node in_pyodide.mjs SCRIPT NAME=FOLDER... -- ARGUMENT...
import { readFileSync } from "node:fs";
import { loadPyodide } from "../web/node_modules/pyodide/pyodide.mjs";

const [script, ...words] = process.argv.slice(2);
const folders = words.splice(0, words.includes("--") ? words.indexOf("--") : words.length);
const pyodide = await loadPyodide();
pyodide.pyimport("sys").argv = pyodide.toPy([script, ...words.slice(1)]);
for (const [, name, folder] of folders.map((argument) => argument.match(/(.*?)=(.*)/))) {
  pyodide.mountNodeFS(`/${name}`, folder);
}
try {
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
