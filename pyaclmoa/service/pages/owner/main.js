import { button, field, fill, form, h, logo, state } from "../common/dom.js";
import { data } from "./data.js";
import { overview } from "./overview.js";
import { api } from "./parts.js";
import { review } from "./review.js";
import { settings } from "./settings.js";
import { Setup } from "./setup.js";

const VIEWS = new Map([
  ["#overview", ["Overview", overview]],
  ["#review", ["Review", review]],
  ["#data", ["Data", data]],
  ["#settings", ["Settings", settings]],
]);

const [title, nav, main] = [h("h1", {}, "pyaclmoa"), h("nav"), h("main")];
let turns = 0;

async function show() {
  const turn = ++turns;
  try {
    const project = await api.call("GET", "project");
    if (turn === turns) showProject(project);
  } catch (refusal) {
    fill(nav);
    fill(main, refusal.mayPass ? unreached(refusal) : signIn(refusal));
    main.querySelector("input")?.focus();
  }
}

function showProject(project) {
  fill(title, project.name);
  document.title = `${project.name} · pyaclmoa`;
  const isBlank = !project.columns.length && !VIEWS.has(location.hash);
  if (isBlank) {
    const started = () => {
      location.hash = "#overview";
    };
    fill(nav);
    fill(main, new Setup(project, started).element);
    return;
  }
  const current = VIEWS.has(location.hash) ? location.hash : "#overview";
  const link = ([href, [name]]) =>
    h("a", { href, ariaCurrent: href === current ? "page" : null }, name);
  fill(nav, [...VIEWS].map(link));
  fill(main, VIEWS.get(current)[1](project));
  scrollTo(0, 0);
}

function unreached(refusal) {
  return state("No connection", refusal.message, button("Try again", show));
}

function signIn(refusal) {
  const token = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const keep = () => {
    api.token = token.value;
    show();
  };
  const wrong =
    refusal.status === 403
      ? "That token can only label."
      : "That token does not work. Unless PYACLMOA_TOKEN is set, each start makes a new one.";
  return state(
    "This is the owner's page",
    "Open the link that pyaclmoa serve printed, or give its API token.",
    api.token && h(".notice.bad", { role: "alert" }, wrong),
    form(keep, field("API token", token), h("button.primary", {}, "Open")),
  );
}

fill(document.body, h("header", {}, logo(), title, nav), main);
addEventListener("hashchange", show);
// A file that misses the drop zone would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(
    type,
    (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
  );
}
show();
