// The npm package converts text a character at a time, which takes QuickJS a second a megabyte. These use built-ins.
const { Buffer } = (module.exports = require("_buffer"));

const { from, byteLength } = Buffer;
const { toString } = Buffer.prototype;
const STEP = 1 << 13;
const NOT_ASCII = /[^\0-\x7f]/;
// A character's bytes, or as many as could start one.
const SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]?|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{0,2}|[\x80-\xff]/g;
const isUtf8 = (encoding) => encoding === undefined || /^utf-?8$/i.test(encoding);

/** A character for each byte of the UTF-8. */
const encoded = (text) => (NOT_ASCII.test(text) ? unescape(encodeURIComponent(text.toWellFormed())) : text);

function decoded(text) {
  try {
    return decodeURIComponent(escape(text));
  } catch (error) {
    if (!(error instanceof URIError)) throw error;
  }
}

Buffer.from = function (value, encoding, ...rest) {
  if (encoding === "base64url") encoding = "base64"; // which reads both alphabets
  if (typeof value !== "string" || !(isUtf8(encoding) || encoding === "latin1")) return from(value, encoding, ...rest);
  const text = encoding === "latin1" ? value : encoded(value);
  const buffer = Buffer.alloc(text.length);
  for (let at = text.length; at--; ) buffer[at] = text.charCodeAt(at);
  return buffer;
};

Buffer.byteLength = (value, encoding) => (typeof value === "string" && isUtf8(encoding) ? encoded(value).length : byteLength(value, encoding));

Buffer.prototype.toString = function (encoding, start, end = this.length) {
  if (encoding === "base64url") return this.toString("base64", start, end).replace(/[+/=]/g, (mark) => ({ "+": "-", "/": "_", "=": "" })[mark]);
  if (!isUtf8(encoding) && encoding !== "latin1") return toString.call(this, encoding, start, end);
  const bytes = this.subarray(start > 0 ? start : 0, end > 0 ? end : 0);
  const parts = [];
  for (let at = 0; at < bytes.length; at += STEP) parts.push(String.fromCharCode.apply(null, bytes.subarray(at, at + STEP)));
  const text = parts.join("");
  if (encoding === "latin1" || !NOT_ASCII.test(text)) return text;
  return decoded(text) ?? text.replace(SEQUENCE, (sequence) => decoded(sequence) ?? "\ufffd");
};
