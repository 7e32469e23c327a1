class TextEncoder {
  encoding = "utf-8";
  encode(text = "") {
    return new Uint8Array(Buffer.from(text));
  }
}

class TextDecoder {
  #decoder;
  constructor(encoding = "utf-8") {
    this.encoding = encoding;
    this.#decoder = new (require("string_decoder").StringDecoder)(encoding);
  }
  decode(data = [], options) {
    return this.#decoder[options?.stream ? "write" : "end"](Buffer.from(data)).replace(/^\ufeff/, "");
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
