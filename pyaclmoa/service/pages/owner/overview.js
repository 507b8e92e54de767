import { button, count, fill, h, number, percent, toPercent, wrappable } from "../common/dom.js";
import { accuracyChart, bar } from "./chart.js";
import { api, card, moment, table } from "./parts.js";
import { inPageWords } from "./reading.js";

const REFRESH_MILLISECONDS = 3000;
const CLASSES_AT_FIRST = 10;

export function overview(project) {
  const trouble = h("p.notice", { role: "alert" });
  const [alarms, tiles, chart, classes, team] = [h(".stack"), h(".tiles"), h(""), h(""), h("")];
  const more = button("Show all classes", () => {
    showsAll = !showsAll;
    draw();
  });
  const element = h(
    ".stack",
    {},
    [trouble, alarms, shareCard(project), tiles],
    card("Estimated accuracy along the stream", chart),
    h(".pair", {}, card("Recall by class", classes, more), card("Labellers", team)),
  );
  let [latest, showsAll] = [null, false];

  function draw() {
    const [status, activity, { notes, files }] = latest;
    const names = Object.keys(status.class_counts);
    fill(alarms, alarmsOf(status, activity, notes)).hidden = !alarms.children.length;
    fill(tiles, tilesOf(status, files));
    fill(chart, chartOf(status, activity, chart.clientWidth));
    fill(classes, recallTable(status, showsAll ? names.length : CLASSES_AT_FIRST));
    fill(more, showsAll ? "Show fewer" : `Show all ${names.length} classes`);
    more.hidden = names.length <= CLASSES_AT_FIRST;
    fill(team, teamTable(activity.labellers));
  }

  async function refresh() {
    try {
      if (!document.hidden || !latest) {
        const paths = ["status", "activity", "project"];
        const replies = await Promise.all(paths.map((path) => api.call("GET", path)));
        const isNew = JSON.stringify(replies) !== JSON.stringify(latest);
        latest = replies;
        if (isNew) draw();
        fill(trouble);
      }
    } catch (refusal) {
      if (refusal.status === 401) location.reload();
      fill(trouble, `${refusal.message} These figures may be out of date. Trying again…`);
    }
    if (element.isConnected) setTimeout(refresh, REFRESH_MILLISECONDS);
  }

  more.hidden = true;
  fill(chart, empty("Loading…"));
  refresh();
  return element;
}

function shareCard(project) {
  const href = new URL(`label#token=${project.labelling_token}`, location).href;
  const link = h("input", { value: href, readOnly: true, ariaLabel: "Labelling link" });
  link.onfocus = () => link.select();
  const copy = button("Copy", () => {
    link.select();
    // `navigator.clipboard` is missing on plain http, which is how a team on one network may work.
    if (document.execCommand("copy")) fill(copy, "Copied");
  });
  const open = button("Label", () => window.open(href, "_blank", "noopener"), ".primary");
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  const reach =
    "This address works only on this computer. For a team, serve with --host, or behind a proxy.";
  return h(
    "section.card.share",
    {},
    h("h2", {}, "Labelling link"),
    [link, copy, open],
    h("small", {}, "Whoever has it can label, and nothing else. ", isLocal && reach),
  );
}

function alarmsOf(status, { disagreements }, notes) {
  const fall = () =>
    `Alarm: accuracy has fallen from ${percent(status.accuracy_fell_from)} to ` +
    `${percent(status.recent_accuracy)}, by more than chance explains. Look at what has changed, ` +
    "and raise the budget for a while.";
  const review = h("a", { href: "#review" }, "Review");
  return [
    status.accuracy_fell_from !== null && h("p.notice.bad", {}, fall()),
    status.labels_left === 0 &&
      h("p.notice", {}, "The limit on labels is reached. Raise it under Settings to go on."),
    disagreements &&
      h("p.notice", {}, `Labellers disagree on ${count(disagreements, "row")}. `, review),
    notes.filter((note) => !sessionStorage.getItem(note)).map(noteView),
  ];
}

function noteView(note) {
  const dismiss = () => {
    sessionStorage.setItem(note, "read");
    element.remove();
  };
  const element = h(
    "p.notice.good.note",
    {},
    inPageWords(note),
    button("Dismiss", dismiss, ".quiet"),
  );
  return element;
}

function tilesOf(status, files) {
  const tile = (name, value, detail) =>
    h(".card.tile", {}, h("small", {}, name), h("b", {}, value), h("small", {}, detail));
  const [low, high] = status.recent_accuracy_interval ?? [];
  const unread = files.reduce((sum, file) => sum + file.unread, 0);
  const spending =
    status.quota === null ? `budget ${toPercent(status.budget)}%` : `quota ${number(status.quota)}`;
  const left = status.labels_left === null ? spending : `${number(status.labels_left)} left`;
  return [
    status.no_estimate
      ? tile("Accuracy", "–", "no estimate yet")
      : tile(
          "Accuracy",
          percent(status.recent_accuracy, 1),
          `${percent(low, 1)} to ${percent(high, 1)}`,
        ),
    tile("Labels spent", number(status.labels_spent), left),
    tile(
      "Labelled",
      number(status.labels_taught),
      `in ${Object.values(status.class_counts).filter(Boolean).length} classes`,
    ),
    tile(
      "Waiting",
      number(status.pending),
      status.expired ? `${number(status.expired)} expired` : "for a labeller",
    ),
    tile(
      "Rows seen",
      number(status.rows_seen),
      unread ? `${number(unread)} more in files` : "in the stream",
    ),
    tile("Drifts", number(status.drifts), "seen by the model"),
  ];
}

function chartOf(status, { timeline }, width) {
  const why =
    status.no_estimate && `There is no estimate for the latest rows: ${status.no_estimate}.`;
  if (!timeline.length) return empty(why || "The chart is on its way.");
  return [accuracyChart(timeline, Math.max(width, 280)), why && h("small", {}, why)];
}

/** The classes that the model misses most come first. */
function recallTable(status, most) {
  const counts = new Map(Object.entries(status.class_counts));
  const recall = new Map(Object.entries(status.recent_recall));
  const order = (name) => (name === String(status.find) ? -1 : (recall.get(name) ?? 2));
  const names = [...counts.keys()].sort(
    (a, b) => order(a) - order(b) || counts.get(b) - counts.get(a),
  );
  const line = (name) => [
    wrappable(name),
    number(counts.get(name)),
    recall.has(name) ? percent(recall.get(name)) : h("span.muted", {}, "–"),
    recall.has(name) && bar(recall.get(name), status.recent_recall_interval[name]),
  ];
  if (!names.length) return empty("No classes yet.");
  return h(
    ".recall",
    {},
    table(["Class", "Labels", "Recall", "95% interval"], names.slice(0, most).map(line)),
  );
}

function teamTable(labellers) {
  const line = ({ name, labels, last_answer, at_work }) => [
    name ?? h("span.muted", {}, "No name given"),
    number(labels),
    at_work ? h("span.tag", {}, "at work") : last_answer && h("small", {}, moment(last_answer)),
  ];
  if (!labellers.length) return empty("Nobody has labelled yet. Share the link above.");
  return table(["Name", "Labels", "Last seen"], labellers.map(line));
}

function empty(text) {
  return h("p.empty", {}, text);
}
