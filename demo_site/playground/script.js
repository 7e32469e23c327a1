/** The script editor, its examples, and links to a script. */

import { byId, element } from "./dom.js";
import { EXAMPLES } from "./examples.js";

export function setUpScript(run) {
  const editor = byId("script");
  const note = (text) => (byId("script-note").textContent = text);
  editor.value = Object.values(EXAMPLES)[0];

  byId("examples").append(...Object.keys(EXAMPLES).map((name) => element("option", {}, name)));
  byId("examples").onchange = ({ target }) => {
    editor.value = EXAMPLES[target.value];
    note("");
  };
  byId("run").onclick = () => {
    note("");
    run(editor.value);
  };
  editor.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("run").click();
  };

  // The fragment never reaches a server.
  byId("share").onclick = async () => {
    history.replaceState(null, "", `#${new URLSearchParams({ script: editor.value })}`);
    try {
      await navigator.clipboard.writeText(location.href);
      note("Link copied. It restores this script, and does not run it.");
    } catch {
      note("The link is in the address bar.");
    }
  };
  window.onhashchange = () => {
    const shared = new URLSearchParams(location.hash.slice(1)).get("script");
    if (shared === null) return;
    editor.value = shared;
    note("This script came from a link. It has not been run.");
  };
  window.onhashchange();
}
