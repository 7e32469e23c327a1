/** Edits one line on an xterm.js terminal, with history and completion. */

const KEY = /\x1b\[[\d;]*[A-Z~]|\x1bO[A-Z]|\x1b.|\r\n|./gsu;
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{20000}-\u{3fffd}]/u;
const MAX_LISTED = 200;

const visible = (text) => text.replace(/\p{Cc}/gu, " ");
const width = (text) => [...text].reduce((sum, letter) => sum + (/\p{M}/u.test(letter) ? 0 : WIDE.test(letter) ? 2 : 1), 0);

export class LineEditor {
  history = [];
  #before = []; // the characters on each side of the cursor
  #after = [];
  #keys = []; // typed while no line was being read
  #reading;
  #completing = false;

  /** `complete(line)` is that of `Bash`. */
  constructor(terminal, complete) {
    this.terminal = terminal;
    this.complete = complete;
  }

  get text() {
    return [...this.#before, ...this.#after].join("");
  }

  /** Resolves with the line, or with null for Ctrl-C. */
  read(prompt) {
    return new Promise((resolve) => {
      this.#reading = { prompt, resolve, row: 0, recalled: this.history.length, draft: "" };
      this.#replace("");
      this.feed("");
    });
  }

  /** Takes the prompt off the screen. Its `read` never resolves. */
  abandon() {
    if (this.#reading) this.terminal.write(this.#erasure());
    this.#reading = undefined;
  }

  feed(data) {
    if (data === "\x03") this.#keys = [];
    this.#keys = this.#keys.concat(data.match(KEY) ?? []);
    while (this.#reading && !this.#completing && this.#keys.length) this.#press(this.#keys.shift());
    this.#draw();
  }

  #press(key) {
    const [before, after] = [this.#before, this.#after];
    const word = () => [...before.join("").match(/\S*\s*$/)[0]].length;
    switch (key.replace("\x1bO", "\x1b[")) {
      case "\r": case "\n": case "\r\n": return this.#finish(this.text, "");
      case "\x03": return this.#finish(null, "^C");
      case "\t": return this.#completeWord();
      case "\x7f": case "\b": return before.pop();
      case "\x1b[3~": case "\x04": return after.shift();
      case "\x1b[D": case "\x02": return this.#move(-1);
      case "\x1b[C": case "\x06": return this.#move(1);
      case "\x1b[1;5D": case "\x1bb": return this.#move(-word());
      case "\x1b[1;5C": case "\x1bf": return this.#move([...after.join("").match(/^\s*\S*/)[0]].length);
      case "\x1b[H": case "\x01": return this.#move(-before.length);
      case "\x1b[F": case "\x05": return this.#move(after.length);
      case "\x1b[A": case "\x10": return this.#recall(-1);
      case "\x1b[B": case "\x0e": return this.#recall(1);
      case "\x15": return before.splice(0);
      case "\x0b": return after.splice(0);
      case "\x17": return before.splice(before.length - word());
      case "\x0c":
        this.#reading.row = 0;
        return this.terminal.write("\x1b[2J\x1b[H");
      default: if (!/\p{Cc}/u.test(key)) before.push(key);
    }
  }

  #move(steps) {
    const all = [...this.#before, ...this.#after];
    this.#after = all.splice(Math.max(0, this.#before.length + steps));
    this.#before = all;
  }

  #replace(text) {
    [this.#before, this.#after] = [[...text], []];
  }

  #recall(step) {
    const reading = this.#reading;
    if (reading.recalled === this.history.length) reading.draft = this.text;
    reading.recalled = Math.max(0, Math.min(this.history.length, reading.recalled + step));
    this.#replace(this.history[reading.recalled] ?? reading.draft);
  }

  #leaveLine(mark) {
    this.#move(this.#after.length);
    this.#draw();
    this.terminal.write(`${mark}\n`);
    this.#reading.row = 0;
  }

  #finish(line, mark) {
    const { resolve } = this.#reading;
    this.#leaveLine(mark);
    this.#reading = undefined;
    if (line?.trim() && line !== this.history.at(-1)) this.history.push(line);
    resolve(line);
  }

  async #completeWord() {
    const reading = this.#reading;
    this.#completing = true;
    const { typed, words: choices } = await this.complete(this.#before.join("")).catch(() => ({ words: [] }));
    this.#completing = false;
    if (choices.length && reading === this.#reading) {
      let common = choices[0];
      while (!choices.every((choice) => choice.startsWith(common))) common = [...common].slice(0, -1).join("");
      if (choices.length > 1) common = common.replace(/(?<!\\)((?:\\\\)*)\\$/, "$1"); // not half of an escape
      const added = common.length > typed.length;
      if (added) this.#before.splice(this.#before.length - [...typed].length, Infinity, ...common);
      if (choices.length === 1 && !common.endsWith("/")) this.#before.push(" ");
      if (!added && choices.length > 1) {
        const cursor = this.#after.length;
        this.#leaveLine(`\n${visible(choices.slice(0, MAX_LISTED).join("  "))}${choices.length > MAX_LISTED ? " …" : ""}`);
        this.#move(-cursor);
      }
    }
    this.feed("");
  }

  #erasure() {
    return `\r${"\x1b[A".repeat(this.#reading.row)}\x1b[J`;
  }

  #draw() {
    if (!this.#reading) return;
    const { cols } = this.terminal;
    const prompt = visible(this.#reading.prompt);
    const cursor = width(prompt + this.#before.join(""));
    const end = cursor + width(this.#after.join(""));
    const row = Math.floor(cursor / cols);
    const wrap = end % cols ? "" : " \b"; // a terminal stays on a full row until the next character
    const back = `${"\x1b[A".repeat(Math.floor(end / cols) - row)}\x1b[${(cursor % cols) + 1}G`;
    this.terminal.write(`${this.#erasure()}\x1b[1;32m${prompt}\x1b[0m${visible(this.text)}${wrap}${back}`);
    this.#reading.row = row;
  }
}
