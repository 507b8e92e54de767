import { button, count, field, fill, h, number } from "../common/dom.js";
import { api, card, download, dropZone, outcome, select, sendFile, table } from "./parts.js";
import { inPageWords, kindName, readingOptions } from "./reading.js";

const MOST_COLUMNS_LISTED = 300;
const CHANGES_BY_ROLE = { learnt: "add", shown: "show", ignored: "drop" };

export function data(project) {
  return h(".stack", {}, downloads(project), moreRows(project), columns(project), pipeline());
}

function downloads({ files }) {
  const result = outcome();
  const get = (name) => () => result.run(() => download(name, "GET", name));
  const predictions = button("Download predictions", get("predictions.csv"));
  predictions.disabled = !files.some(({ rows }) => rows);
  const reading = readingOptions();
  const predict = withFile(result, reading, (path, file) => {
    const name = `${file.name.replace(/\.[^.]*$/, "")}-predictions.csv`;
    return download(name, "POST", `${path}/predictions.csv`, reading.values());
  });
  return card(
    "Downloads",
    h(".buttons", {}, button("Download labels", get("labels.csv")), predictions),
    h(
      "small",
      {},
      "Predictions cover the files that were added here. Rows sent to the API are not kept, as they got theirs in the reply.",
    ),
    dropZone("Drop any other file here to get its predictions", predict),
    result,
    reading,
  );
}

function moreRows(project) {
  if (!project.columns.length) {
    return card(
      "Add rows",
      h("p", {}, h("a", { href: "#start" }, "Start from a file"), ", or send rows to the API."),
    );
  }
  const [result, list, reading] = [outcome(), h(""), readingOptions()];
  const target = h("input", { placeholder: "None" });
  const line = ({ name, rows, unread }) => [name, number(rows), number(unread)];
  const draw = ({ files }) =>
    fill(list, files.length && table(["File", "Rows", "Not yet seen"], files.map(line)));
  const add = withFile(result, reading, async (path, file) => {
    const options = { ...reading.values(), target: target.value.trim() || null };
    const added = await api.call("POST", `${path}/add`, { reading: options });
    draw(await api.call("GET", "project"));
    if (added.repeats) return `${file.name} was added before, so nothing has changed.`;
    const labelled = added.labelled ? `, and learnt ${count(added.labelled, "label")}` : "";
    return [
      `Added ${count(added.to_label, "row")} to choose from${labelled}.`,
      ...added.notes,
    ].join(" ");
  });
  reading.querySelector(".fields").append(field("Column of labels I already have", target));
  draw(project);
  return card(
    "Add rows",
    list,
    dropZone("Drop a file with the same columns here", add),
    result,
    reading,
  );
}

/** Send a file and use it. If it is refused, changing how it is read tries it again. */
function withFile(result, reading, use) {
  const attempt = (file) =>
    result.run(async () => {
      try {
        reading.onchange = null;
        return await use(await sendFile(file), file);
      } catch (refusal) {
        reading.open = true;
        reading.onchange = () => attempt(file);
        throw new Error(inPageWords(refusal.message));
      }
    }, `Reading ${file.name}…`);
  return attempt;
}

function columns(project) {
  const result = outcome();
  const uses = Object.entries({
    learnt: "Learn from it",
    shown: "Show to labellers",
    ignored: "Leave out",
  });
  const line = ({ name, role, kind }) => {
    const menu = select(uses, role, { ariaLabel: `Use of ${name}` });
    let stored = role;
    menu.onchange = () =>
      result.run(async () => {
        try {
          await api.call("PATCH", "columns", { [CHANGES_BY_ROLE[menu.value]]: [name] });
          stored = menu.value;
          return `Changed the use of ${name}. Every label is kept.`;
        } finally {
          menu.value = stored;
        }
      });
    return [
      h("b", {}, name),
      role === "learnt" && kindName(kind),
      role === "key" ? "The row's key" : menu,
    ];
  };
  const lines = project.columns.slice(0, MOST_COLUMNS_LISTED).map(line);
  const none = h("p.empty", {}, "The first rows will bring the columns.");
  return card("Columns", lines.length ? table(["Column", "Holds", "Use"], lines) : none, result);
}

function pipeline() {
  const example = [
    `curl ${new URL("api/rows", location)} \\`,
    '  -H "Authorization: Bearer $PYACLMOA_TOKEN" \\',
    "  -d @rows.json",
  ];
  const description = h("a", { href: "openapi.json", target: "_blank" }, "OpenAPI description");
  return card(
    "From a pipeline",
    h(
      "p",
      {},
      "Send a JSON list of rows, with the token that serve printed. The ",
      description,
      " has every call.",
    ),
    h("pre", { tabIndex: 0 }, example.join("\n")),
  );
}
