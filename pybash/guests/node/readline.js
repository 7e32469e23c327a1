// Lines of a stream. There is no terminal.
const EventEmitter = require("events");
const { StringDecoder } = require("string_decoder");

class Interface extends EventEmitter {
  closed = false;
  #answer;

  constructor({ input, output }) {
    Object.assign(super(), { input, output });
    const decoder = new StringDecoder();
    let partial = "";
    input.on("data", (chunk) => {
      const lines = (partial + decoder.write(chunk)).split("\n");
      partial = lines.pop();
      for (const line of lines) this.#take(line);
    });
    input.on("end", () => {
      if ((partial += decoder.end())) this.#take(partial);
      this.close();
    });
  }

  #take(line) {
    const deliver = this.#answer ?? ((text) => this.emit("line", text));
    this.#answer = undefined;
    deliver(line.replace(/\r$/, ""));
  }

  question(prompt, answer) {
    this.output?.write(prompt);
    this.#answer = answer;
  }

  close() {
    if (this.closed) return;
    this.closed = true;
    this.input.pause();
    this.emit("close");
  }

  async *[Symbol.asyncIterator]() {
    let lines = [];
    let wake = () => {};
    this.on("line", (line) => wake(lines.push(line))).on("close", () => wake());
    while (lines.length || !this.closed) {
      if (!lines.length) await new Promise((resolve) => (wake = resolve));
      for (const line of lines.splice(0)) yield line;
    }
  }
}

class PromisingInterface extends Interface {
  question(prompt) {
    return new Promise((resolve) => super.question(prompt, resolve));
  }
}

const maker = (Kind) => (input, output) => new Kind(input.input ? input : { input, output });
module.exports = { Interface, createInterface: maker(Interface), promises: { createInterface: maker(PromisingInterface) } };
