import { button, field, fill, form, fromPercent, h, toPercent } from "../common/dom.js";
import { api, card, outcome, select } from "./parts.js";
import { classesField, Plan } from "./plan.js";

export function settings(project) {
  const now = project.settings;
  const plan = new Plan(now, project.columns.length > 0);
  const classes = classesField(now.classes, (names) => plan.setClasses(names));
  const instructions = h("textarea", { rows: 6, maxLength: 10_000, value: now.instructions });
  const guess = h("input", { type: "checkbox", checked: now.show_guess });
  const expiry = h("input", {
    type: "number",
    min: 1,
    value: now.expire_after ?? "",
    placeholder: "Never",
  });
  const twice = h("input", { type: "number", min: 0, max: 100, step: "any", required: true });
  twice.value = toPercent(now.second_opinions);
  const result = outcome();
  // Classes that labellers named stay open to more, unless the owner edits the list.
  let named = JSON.stringify(now.classes);
  const save = async () => {
    const listed = JSON.stringify(classes.values());
    await api.call("PATCH", "settings", {
      ...plan.values(),
      classes: listed === named ? null : classes.values(),
      instructions: instructions.value,
      second_opinions: fromPercent(twice),
      show_guess: guess.checked,
      expire_after: expiry.value ? expiry.valueAsNumber : null,
    });
    named = listed;
    renaming.offer(classes.values());
    return "Saved. It holds from the next row on.";
  };
  const renaming = renameCard((changed) => {
    named = JSON.stringify(changed.classes);
    classes.set(changed.classes);
    plan.find.value = changed.find ?? plan.find.value;
  });
  renaming.offer(now.classes);
  return h(
    ".stack",
    {},
    form(
      () => result.run(save, "Saving…"),
      card(
        "For labellers",
        h(
          ".fields.wide",
          {},
          classes,
          field("Instructions", instructions, "They stand above every row."),
        ),
        h(
          "label.check",
          {},
          guess,
          h(
            "span",
            {},
            "Show the model's guess ",
            h("small", {}, "People tend to go along with it, so its mistakes become labels."),
          ),
        ),
      ),
      card(
        "Budget and goal",
        plan.element,
        h(
          ".fields",
          {},
          field("Requests expire after, in rows", expiry, "Labellers are not given older ones."),
          field(
            "Second opinions, in percent",
            twice,
            "These rows also go to another labeller, outside the budget.",
          ),
        ),
      ),
      result,
      h("", {}, h("button.primary", {}, "Save the settings")),
    ),
    renaming,
    linkCard(),
  );
}

function renameCard(onChanged) {
  const [old, name, result] = [select([], ""), h("input", { required: true }), outcome()];
  const rename = async () => {
    const merges = [...old.options].some(({ value }) => value === name.value.trim());
    if (merges && !confirm(`Merge ${old.value} into ${name.value}? That cannot be undone.`))
      return "";
    const { settings: changed } = await api.call("POST", "respell", {
      old: old.value,
      new: name.value,
    });
    const done = `${old.value} is now ${name.value}.`;
    element.offer(changed.classes);
    onChanged(changed);
    name.value = "";
    return done;
  };
  const element = card(
    "Rename or merge a class",
    form(
      () => result.run(rename),
      h(
        ".fields",
        {},
        field("Class", old),
        field("New name", name, "Another class's name merges the two."),
      ),
      h("", {}, h("button", {}, "Rename")),
    ),
    result,
  );
  element.offer = (names) => {
    fill(
      old,
      names.map((value) => h("option", { value }, value)),
    );
    element.hidden = !names.length;
  };
  return element;
}

function linkCard() {
  const result = outcome();
  const renew = async () => {
    if (!confirm("Everyone will need the new link. Go on?")) return "";
    await api.call("POST", "labelling-token");
    return "The old link no longer works. The new one is under Overview.";
  };
  return card(
    "Labelling link",
    h("p.muted", {}, "If the link has reached the wrong people, replace it."),
    h(
      "",
      {},
      button("Make a new link", () => result.run(renew)),
    ),
    result,
  );
}
