/** Between text and bytes. */

export type FileContent = string | Uint8Array;
export type Encoding = "utf8" | "utf-8" | "ascii" | "binary" | "latin1" | "base64" | "hex";
/** Bytes held in a string, one for each character. */
export type ByteString = string;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const CHARACTERS_PER_CALL = 8192;

export function toBytes(content: FileContent, encoding: Encoding = "utf8"): Uint8Array {
  if (content instanceof Uint8Array) return content;
  if (typeof content !== "string") throw new TypeError(`expected a string or a Uint8Array, not ${typeof content}`);
  switch (encoding) {
    case "utf8":
    case "utf-8":
      return encoder.encode(content);
    case "base64":
      return toBytes(atob(content), "latin1");
    case "hex":
      if (content.length % 2 || /[^\da-f]/i.test(content)) throw new TypeError("the content is not hexadecimal");
      return Uint8Array.from(content.match(/../g) ?? [], (pair) => parseInt(pair, 16));
    case "ascii":
    case "binary":
    case "latin1":
      return new Uint8Array(content.length).map((_, index) => content.charCodeAt(index));
  }
  throw new TypeError(`unknown encoding: ${encoding}`);
}

export function toText(bytes: Uint8Array, encoding: Encoding = "utf8"): string {
  switch (encoding) {
    case "utf8":
    case "utf-8":
      return decoder.decode(bytes);
    case "base64":
      return btoa(toText(bytes, "latin1"));
    case "hex":
      return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    case "ascii":
    case "binary":
    case "latin1": {
      let text = ""; // TextDecoder's "latin1" is really Windows-1252
      for (let start = 0; start < bytes.length; start += CHARACTERS_PER_CALL) {
        text += Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + CHARACTERS_PER_CALL));
      }
      return text;
    }
  }
  throw new TypeError(`unknown encoding: ${encoding}`);
}

export const decodeBytesToUtf8 = (bytes: ByteString): string => toText(toBytes(bytes, "latin1"));
export const encodeUtf8ToBytes = (text: string): ByteString => toText(toBytes(text), "latin1");
export const latin1FromBytes = (bytes: ByteString): string => bytes;
