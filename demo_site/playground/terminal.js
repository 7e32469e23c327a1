/** A prompt on a session. */

import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { isIncomplete } from "pybash-sandbox";
import { byId } from "./dom.js";
import { LineEditor } from "./line-editor.js";

const HAS_MOUSE = matchMedia("(pointer: fine)").matches;
const BUTTON_KEYS = { tab: "\t", up: "\x1b[A", interrupt: "\x03" };

export class Console {
  #terminal = new Terminal({
    convertEol: true,
    fontFamily: getComputedStyle(document.documentElement).getPropertyValue("--mono"),
    fontSize: 13,
    lineHeight: 1.15,
    minimumContrastRatio: 4.5,
    screenReaderMode: HAS_MOUSE, // it makes xterm.js ignore on-screen keyboards
    scrollback: 5000,
  });
  #editor = new LineEditor(this.#terminal, (line) => this.bash.complete(line));
  #queue = Promise.resolve();
  #running;

  /** `changed` is called after each script. */
  constructor(bash, changed) {
    this.bash = bash;
    this.changed = changed;
    const terminal = this.#terminal;
    const fit = new FitAddon();
    terminal.loadAddon(fit);
    terminal.open(byId("terminal"));
    new ResizeObserver(() => fit.fit()).observe(byId("terminal"));
    terminal.onData((data) => this.#type(data));
    terminal.attachCustomKeyEventHandler((event) => {
      if (event.key === "Tab") return !event.shiftKey && this.#editor.text !== "" && (event.preventDefault(), true);
      const clipboard = event.ctrlKey && (event.key === "v" || (event.key === "c" && terminal.hasSelection()));
      return !clipboard;
    });
    for (const button of document.querySelectorAll("[data-keys]")) {
      button.onclick = () => {
        this.#type(BUTTON_KEYS[button.dataset.keys]);
        terminal.focus();
      };
    }
    this.applyTheme();
  }

  applyTheme() {
    const { color, backgroundColor } = getComputedStyle(byId("terminal-panel"));
    this.#terminal.options.theme = { foreground: color, cursor: color, background: backgroundColor, selectionBackground: "#5fa3d355" };
  }

  async start() {
    await this.bash.exec("shopt -s expand_aliases; alias ls='ls --color=auto' grep='grep --color=auto'");
    this.#terminal.write("Try \x1b[1mls\x1b[0m, or run the script.\n");
    if (HAS_MOUSE && document.activeElement === document.body) this.#terminal.focus();
    await this.#prompt();
  }

  /** Runs a script as though it had been typed, after those before it. */
  run(script, { echo = false } = {}) {
    this.#queue = this.#queue.then(async () => {
      this.#editor.abandon();
      if (echo) this.#terminal.write("\x1b[2m(running the script)\x1b[0m\n");
      try {
        await this.#execute(script);
        await this.#prompt();
      } catch (error) {
        byId("status").textContent = error.message;
      }
    });
  }

  #type(data) {
    if (data !== "\x03" || !this.#running) return this.#editor.feed(data);
    this.#terminal.write("^C");
    this.#running.abort();
  }

  async #execute(script) {
    const show = (text) => this.#terminal.write(text);
    const { signal } = (this.#running = new AbortController());
    const env = { COLUMNS: this.#terminal.cols };
    byId("status").textContent = "Running…";
    try {
      const { exitCode } = await this.bash.exec(script, { signal, env, terminal: true, onStdout: show, onStderr: show });
      byId("status").textContent = `Exit status ${exitCode}`;
    } catch (error) {
      byId("status").textContent = error.message;
    }
    this.#running = undefined;
    this.changed();
  }

  async #prompt() {
    const { stdout: directory } = await this.bash.exec('builtin printf %s "${PWD/#$HOME/\\~}"', { aside: true });
    await new Promise((done) => this.#terminal.write("\x1b[0m", done));
    if (this.#terminal.buffer.active.cursorX) this.#terminal.write("\n");
    void this.#readCommand(`${directory} $ `);
  }

  async #readCommand(prompt) {
    let script = "";
    do {
      const line = await this.#editor.read(script ? "> " : prompt);
      if (line === null || !(script + line).trim()) return this.#readCommand(prompt);
      script += `${line}\n`;
    } while (await isIncomplete(script.slice(0, -1)));
    this.run(script);
  }
}
