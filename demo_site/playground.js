import { Bash } from "./pybash.js";

const form = document.querySelector("form");
const show = (id, text) => (document.getElementById(id).textContent = text);
const showError = (error) => show("status", error.message);
const bash = new Bash();

async function run() {
  show("status", "Running…");
  const { stdout, stderr, exitCode } = await bash.exec(form.script.value);
  show("stdout", stdout);
  show("stderr", stderr);
  show("status", `Exit status ${exitCode}`);
}

bash.ready.then(() => show("status", "Ready"), showError);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  run().catch(showError);
});
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
