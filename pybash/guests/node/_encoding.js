class TextEncoder {
  encoding = "utf-8";
  encode(text = "") {
    return new Uint8Array(Buffer.from(text));
  }
}

class TextDecoder {
  #decoder;
  #hasStarted = false;
  constructor(encoding = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    Object.assign(this, { encoding, fatal, ignoreBOM });
    this.#decoder = new (require("string_decoder").StringDecoder)(encoding);
  }
  decode(data = [], { stream = false } = {}) {
    const bytes = require("_bytes")(data);
    const text = this.#decoder[stream ? "write" : "end"](bytes);
    if (this.fatal && text.split("\ufffd").length > bytes.toString("latin1").split("\xef\xbf\xbd").length) {
      throw new TypeError(`The encoded data was not valid for encoding ${this.encoding}`);
    }
    const keepsMark = this.ignoreBOM || this.#hasStarted;
    this.#hasStarted = stream;
    return keepsMark ? text : text.replace(/^\ufeff/, "");
  }
}

function btoa(text) {
  if (/[^\0-\xff]/.test(text)) throw new DOMException("Invalid character", "InvalidCharacterError");
  return Buffer.from(String(text), "latin1").toString("base64");
}

function atob(text) {
  text = String(text).replace(/[\t\n\f\r ]/g, "");
  if (text.length % 4 === 0) text = text.replace(/==?$/, "");
  if (/[^A-Za-z0-9+/]/.test(text) || text.length % 4 === 1) throw new DOMException("Invalid character", "InvalidCharacterError");
  return Buffer.from(text, "base64").toString("latin1");
}

module.exports = { TextDecoder, TextEncoder, atob, btoa };
