import { button, fill, form, h, percent } from "../common/dom.js";
import { rowView } from "../common/row.js";
import { api, outcome } from "./parts.js";

export function review({ settings }) {
  const options = settings.classes.map((value) => h("option", { value }));
  return h(
    ".stack",
    {},
    h("datalist", { id: "classes" }, options),
    section(
      "disagreements",
      "Labellers disagree",
      "The latest answer counts until you decide.",
      "No two labellers have given one row different labels.",
    ),
    section(
      "doubts",
      "The model doubts these labels",
      "Each was judged without its own label, and the worst come first. While labels are few, the model is more often wrong than they are.",
      "The model doubts no label. It starts looking at 20 labels.",
    ),
  );
}

function section(path, title, explanation, nothing) {
  const [list, loading] = [h(".stack"), outcome()];
  loading.run(async () => {
    const cases = await api.call("GET", path);
    const intro = h(
      cases.length ? "p.muted" : "p.card.empty",
      {},
      cases.length ? explanation : nothing,
    );
    fill(list, intro, cases.map(caseView));
  }, "Looking…");
  return h("section.stack", {}, h("h2.title", {}, title), loading, list);
}

function caseView({ row, label, answers, rival, probability, rival_probability }) {
  const result = outcome();
  const decide = (chosen) =>
    result.run(async () => {
      await api.call("POST", "review", { row: row.request_id, label: chosen });
      element.classList.add("settled");
      element.nextElementSibling?.querySelector("button").focus();
      return chosen === label ? `Kept as ${chosen}.` : `Changed to ${chosen}.`;
    }, "Saving…");
  const choice = (name) =>
    button(`${name === label ? "Keep" : "Change to"} ${name}`, () => decide(name));
  const said = (who, name, share) =>
    h("span", {}, `${who} `, h("b", {}, name), share !== null && ` (${chance(share)} likely)`);
  const other = h("input", {
    placeholder: "Another class",
    ariaLabel: "Another class",
    required: true,
  });
  other.setAttribute("list", "classes");
  const choices = new Set([label, ...answers.map((answer) => answer.label), rival ?? label]);
  const element = h(
    "article.card.stack.case",
    {},
    rowView(row),
    h(
      ".opinions",
      {},
      row.request_id >= 0 && h("span", {}, `Row ${row.request_id}`),
      answers.map((answer) =>
        said(answer.by ? `${answer.by} said` : "Labelled", answer.label, probability),
      ),
      rival !== null && said("The model says", rival, rival_probability),
    ),
    h(
      ".buttons",
      {},
      [...choices].map(choice),
      form(() => decide(other.value), other, h("button", {}, "Set")),
    ),
    result,
  );
  return element;
}

function chance(share) {
  return share < 0.01 ? "under 1%" : share > 0.99 ? "over 99%" : percent(share);
}
