/**
 * `<pybash-demo>`: an editable, runnable code block. The runtime loads on the first run.
 *
 * `<script src="pybash-demo.js" data-blocks="SELECTOR">` also makes one of each block that matches.
 */

import type { Bash } from "./index.js";

const script = document.querySelector<HTMLScriptElement>("script[src*='pybash-demo']");
const BLOCKS = script?.dataset.blocks ?? ".language-bash";
const MAX_OUTPUT = 1 << 18;

const style = new CSSStyleSheet();
style.replaceSync(`
  :host { display: block; margin: 1em 0; border: 1px solid #8886; border-radius: 6px; overflow: hidden; }
  textarea, pre { box-sizing: border-box; width: 100%; margin: 0; padding: .7em .9em; font: .875em/1.5 ui-monospace, monospace; }
  textarea { display: block; border: 0; background: #8881; color: inherit; resize: vertical; white-space: pre; outline-offset: -2px; }
  div { display: flex; gap: .5em; align-items: center; padding: .4em .8em; border-top: 1px solid #8884; font-size: .85em; }
  button { padding: .25em 1em; border: 1px solid #8888; border-radius: 4px; background: none; color: inherit; font: inherit; cursor: pointer; }
  button:first-child { border-color: transparent; background: #1a7f4b; color: #fff; }
  pre { max-height: 24em; overflow: auto; border-top: 1px solid #8884; }
  pre:empty { display: none; }
  .stderr { color: color-mix(in srgb, #f0283c 75%, currentColor); }
`);

const shells = new Map<string, Promise<Bash>>();

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, fields: object = {}): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), fields);
}

/** Demos with the same `session` attribute, or with none, share files and variables. */
class PybashDemo extends HTMLElement {
  readonly #editor = element("textarea", { spellcheck: false, ariaLabel: "Script", autocapitalize: "off" });
  readonly #button = element("button", { textContent: "Run", title: "Ctrl+Enter", onclick: () => this.#toggle() });
  readonly #status = element("span", { role: "status" });
  readonly #output = element("pre", { tabIndex: 0, ariaLabel: "Output" });
  #running?: AbortController;

  connectedCallback(): void {
    if (this.shadowRoot) return;
    const source = this.textContent!.replace(/^\n+|\s+$/g, "");
    const edit = (text: string) => {
      if (this.#editor.value !== text) this.#editor.value = text;
      this.#editor.rows = text.split("\n").length;
    };
    edit(source);
    this.#editor.oninput = () => edit(this.#editor.value);
    this.#editor.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#toggle();
    };
    for (const type of ["keydown", "keyup", "keypress"]) {
      this.#editor.addEventListener(type, (event) => event.stopPropagation()); // themes bind letters as shortcuts
    }
    const bar = element("div");
    bar.append(this.#button, element("button", { textContent: "Undo edits", onclick: () => edit(source) }), this.#status);
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [style];
    root.append(this.#editor, bar, this.#output);
  }

  #shell(): Promise<Bash> {
    const name = this.getAttribute("session") ?? "";
    if (!shells.has(name)) {
      const opening = import("./index.js").then(async ({ Bash }) => {
        const bash = new Bash({
          session: true,
          executionLimits: { maxOutputSize: MAX_OUTPUT },
          onProgress: ({ loaded, total }) => (this.#status.textContent = `Loading… ${Math.floor((100 * loaded) / total)}%`),
        });
        await bash.ready;
        return bash;
      });
      shells.set(name, opening);
    }
    return shells.get(name)!;
  }

  async #toggle(): Promise<void> {
    if (this.#running) return this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    const show = (className: string) => (textContent: string) => this.#output.append(element("span", { className, textContent }));
    this.#button.textContent = "Stop";
    this.#output.replaceChildren();
    try {
      const bash = await this.#shell();
      this.#status.textContent = "Running…";
      const { exitCode } = await bash.exec(this.#editor.value, { signal, onStdout: show("stdout"), onStderr: show("stderr") });
      this.#status.textContent = `Exit status ${exitCode}`;
    } catch (error) {
      shells.delete(this.getAttribute("session") ?? ""); // the next run tries again
      this.#status.textContent = (error as Error).message;
    }
    this.#running = undefined;
    this.#button.textContent = "Run";
  }
}

function start(): void {
  if (!customElements.get("pybash-demo")) customElements.define("pybash-demo", PybashDemo);
  for (const match of BLOCKS ? document.querySelectorAll(BLOCKS) : []) {
    if (!match.isConnected || match.closest("pybash-demo")) continue;
    const demo = document.createElement("pybash-demo");
    demo.textContent = (match.querySelector("code") ?? match).textContent;
    (match.closest("pre") ?? match).replaceWith(demo);
  }
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
