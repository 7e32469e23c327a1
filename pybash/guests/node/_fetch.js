// fetch, through the sandbox's network policy. Bodies are whole, not streamed.
const { call } = require("_bridge");

class Headers extends Map {
  constructor(given = {}) {
    super();
    for (const [name, value] of Symbol.iterator in given ? given : Object.entries(given)) this.append(name, value);
  }
  get(name) { return super.get(name.toLowerCase()) ?? null; }
  has(name) { return super.has(name.toLowerCase()); }
  set(name, value) { super.set(name.toLowerCase(), String(value)); }
  delete(name) { super.delete(name.toLowerCase()); }
  append(name, value) { this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value); }
}

class Response {
  #body;
  constructor(body, { status = 200, statusText = "", headers, url = "" } = {}) {
    this.#body = Buffer.from(body ?? "");
    Object.assign(this, { status, statusText, url, headers: new Headers(headers), ok: status >= 200 && status < 300 });
  }
  text() { return Promise.resolve(new TextDecoder().decode(this.#body)); }
  json() { return this.text().then(JSON.parse); }
  arrayBuffer() { return Promise.resolve(new Uint8Array(this.#body).buffer); }
}

function send(target, { method = "GET", headers, body, redirect = "follow", signal } = {}) {
  signal?.throwIfAborted();
  headers = new Headers(headers);
  const isBinary = ArrayBuffer.isView(body) || body instanceof ArrayBuffer;
  if (body != null && !isBinary && !headers.has("content-type")) {
    const isForm = typeof body !== "string" && body instanceof URLSearchParams;
    headers.set("content-type", `${isForm ? "application/x-www-form-urlencoded" : "text/plain"};charset=UTF-8`);
  }
  const data = body == null ? null : Buffer.from(isBinary ? body : String(body)).toString("base64");
  try {
    const [status, statusText, fields, url, content] = call("fetch", String(target), method.toUpperCase(), [...headers], data, redirect === "follow");
    return new Response(Buffer.from(content, "base64"), { status, statusText, headers: fields, url });
  } catch (cause) {
    throw new TypeError(`fetch failed: ${cause.message}`, { cause });
  }
}

module.exports = { Headers, Response, fetch: (...args) => Promise.resolve().then(() => send(...args)) };
