const lazy = (name) => ({ enumerable: true, get: () => globalThis[name] });

module.exports = Object.defineProperties(
  {
    fileURLToPath: (url) => decodeURIComponent(new URL(url).pathname),
    pathToFileURL: (path) => new URL(`file://${require("path").resolve(path).replace(/[%?#\\\n]/g, encodeURIComponent)}`),
  },
  { URL: lazy("URL"), URLSearchParams: lazy("URLSearchParams") },
);
