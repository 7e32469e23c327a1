/** A Buffer of some text, or one that shares the memory of a typed array or an ArrayBuffer. */
module.exports = (data, encoding) => (ArrayBuffer.isView(data) ? Buffer.from(data.buffer, data.byteOffset, data.byteLength) : Buffer.from(data, encoding));
