import { Api } from "../common/api.js";
import { field, fill, form, h, logo, state } from "../common/dom.js";
import { Screen } from "./screen.js";

const NAME = "pyaclmoa labeller";
const RETRY_MILLISECONDS = 2000;

const api = new Api(localStorage, "token");

async function start() {
  try {
    const brief = await api.call("GET", "labelling");
    const name = localStorage.getItem(NAME);
    if (name) new Screen(api, brief, name, forgetName);
    else askName();
  } catch (refusal) {
    if (refusal.mayPass) {
      show(state("No connection", "Any answers that you gave are safe. Trying again…"));
      setTimeout(start, RETRY_MILLISECONDS);
    } else {
      const remedy = "Ask the project's owner for the labelling link, and open the whole of it.";
      show(state("This link does not work", remedy));
    }
  }
}

function askName() {
  const name = h("input", { required: true, maxLength: 100, autocomplete: "name" });
  name.pattern = ".*\\S.*";
  const keep = () => {
    localStorage.setItem(NAME, name.value.trim());
    start();
  };
  const question = form(keep, field("Your name", name), h("button.primary", {}, "Start labelling"));
  show(state("Welcome", "You will see one row at a time. Your answers carry your name.", question));
  name.focus();
}

function forgetName() {
  localStorage.removeItem(NAME);
  location.reload();
}

function show(content) {
  fill(document.body, h("header", {}, logo(), h("h1", {}, "pyaclmoa")), h("main", {}, content));
}

start();
