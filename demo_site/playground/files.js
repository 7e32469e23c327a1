/** The file tree and its viewer, with upload and download. */

import { byId, element } from "./dom.js";

const HOME = "/home/user";
const MAX_ENTRIES = 500; // in one directory
const MAX_SHOWN_BYTES = 200_000;

export class FilePanel {
  #open = new Set([`${HOME}/data`, `${HOME}/logs`]);

  constructor(fs) {
    this.fs = fs;
    byId("upload").onclick = () => byId("picker").click();
    byId("picker").onchange = ({ target }) => this.#upload([...target.files]).then(() => (target.value = ""));
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    document.ondragleave = () => document.body.classList.remove("dropping");
    document.ondragover = (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      document.body.classList.add("dropping");
    };
    document.ondrop = (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      document.body.classList.remove("dropping");
      void this.#upload([...event.dataTransfer.files]);
    };
  }

  async refresh() {
    byId("tree").replaceChildren(...(await this.#items(HOME)));
  }

  async #items(directory) {
    let entries;
    try {
      entries = await this.fs.readdirWithFileTypes(directory);
    } catch (error) {
      return [element("li", {}, error.message)];
    }
    entries.sort((a, b) => b.isDirectory - a.isDirectory);
    const item = async ({ name, isDirectory }) => {
      const path = `${directory}/${name}`;
      return element("li", {}, isDirectory ? await this.#folder(path, name) : element("button", { onclick: () => this.#view(path) }, name));
    };
    const items = await Promise.all(entries.slice(0, MAX_ENTRIES).map(item));
    return entries.length > MAX_ENTRIES ? [...items, element("li", {}, `… and ${entries.length - MAX_ENTRIES} more`)] : items;
  }

  async #folder(path, name) {
    const open = this.#open.has(path);
    const list = element("ul", {}, ...(open ? await this.#items(path) : []));
    const ontoggle = async ({ target }) => {
      if (target.open === this.#open.has(path)) return;
      if (!target.open) return this.#open.delete(path);
      this.#open.add(path);
      list.replaceChildren(...(await this.#items(path)));
    };
    return element("details", { open, ontoggle }, element("summary", {}, `${name}/`), list);
  }

  async #view(path) {
    const link = byId("download");
    URL.revokeObjectURL(link.href);
    link.removeAttribute("href");
    let text;
    try {
      const bytes = await this.fs.readFileBuffer(path);
      const shown = bytes.subarray(0, MAX_SHOWN_BYTES);
      const rest = bytes.length > shown.length ? `\n… download it for all ${bytes.length} bytes` : "";
      text = shown.includes(0) ? `A binary file of ${bytes.length} bytes.` : new TextDecoder().decode(shown) + rest;
      link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
      link.download = path.split("/").at(-1);
    } catch (error) {
      text = error.message;
    }
    byId("viewer-title").textContent = path;
    byId("viewer-text").textContent = text;
    byId("viewer").showModal();
  }

  /** An upload never replaces a file. */
  async #upload(files) {
    const notes = [];
    for (const file of files) {
      try {
        let name = file.name;
        for (let copy = 2; await this.fs.exists(`${HOME}/${name}`); copy++) name = file.name.replace(/(\.[^.]*)?$/, `-${copy}$1`);
        await this.fs.writeFile(`${HOME}/${name}`, new Uint8Array(await file.arrayBuffer()));
        notes.push(`Added ${name}.`);
      } catch (error) {
        notes.push(`Could not add ${file.name} (a folder has to be zipped first): ${error.message}`);
      }
    }
    byId("files-note").textContent = notes.join(" ");
    await this.refresh();
  }
}
