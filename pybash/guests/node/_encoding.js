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

module.exports = { TextDecoder, TextEncoder };
