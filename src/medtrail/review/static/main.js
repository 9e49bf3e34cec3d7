// The list of tasks, with which the page opens.

import { activate, button, edit, enqueue, field } from "./commands.js";
import { byId, counted, el, showScreen } from "./dom.js";
import { addressOf, post, settings } from "./server.js";
import { Session } from "./session.js";

let reviewer = sessionStorage.getItem("reviewer") ?? settings.reviewer;

function tasksOf({ samples, improved }) {
  const tasks = [];
  for (const { task, drugs, progress, differences, finished } of samples) {
    const [unit, what] = drugs.length ? ["patient", `episodes of ${drugs.join(", ")}`] : ["note", "notes"];
    const about = drugs.length
      ? "Read each sampled patient's notes, and record whether the drug was stopped, why and when."
      : "Label a random sample with the model's answer hidden. A second person can label the same notes.";
    tasks.push({ task, unit, title: `Validate ${what}`, about, progress, finished, letter: drugs.length ? "e" : "v" });
    if (differences.total) {
      const about = "Decide where two reviewers differ. What you settle here is what the report counts as true.";
      tasks.push({ task, unit, title: `Settle ${what}`, about, progress: differences, settling: true, letter: "s" });
    }
  }
  const about = "Accept or correct the model's answers, the least certain and rarest first, to train it further.";
  tasks.push({ task: "improve", unit: "note", title: "Improve the model", about, progress: improved, letter: "i" });
  // A letter goes to the first task that wants it; the others get digits.
  const repeats = tasks.filter((task, index) => tasks.findIndex(({ letter }) => letter === task.letter) < index);
  return tasks.map((task) => ({
    ...task,
    key: repeats.includes(task) ? String(repeats.indexOf(task) + 1) : task.letter,
  }));
}

function begin({ task, settling = false, title, unit }) {
  return new Session({ task, reviewer, settling }, title, unit, showTasks).open("open");
}

function nameField(known) {
  const input = field(
    { id: "reviewer", value: reviewer, list: "known", maxlength: 60, onchange: () => enqueue(() => rename(input)) },
    { Enter: () => rename(input).then(() => input.blur()), Escape: () => showTasks() },
  );
  const names = el(
    "datalist",
    { id: "known" },
    known.map((name) => el("option", { value: name })),
  );
  const label = el("label", { for: "reviewer" }, el("kbd", {}, "n"), "Your name");
  return el(
    "div.reviewer",
    {},
    label,
    input,
    names,
    el("span.hint", {}, "Saved with each decision. A second reviewer changes it."),
  );
}

async function rename(input) {
  const name = input.value.trim();
  if (!input.isConnected || name === reviewer) return;
  await post("overview", { reviewer: name }); // refuses a name that cannot be used
  sessionStorage.setItem("reviewer", (reviewer = name));
  await showTasks();
}

function card(task) {
  const { done, total } = task.progress;
  const bar = el("progress", { max: total, value: done });
  const progress = el(
    "div.progress",
    {},
    bar,
    el("span.hint", {}, `${done.toLocaleString("en")} of ${counted(total, task.unit)}`),
  );
  const finished = Object.entries(task.finished ?? {}).map(([name, count]) => `${name}: ${count}`);
  const about = el(
    "p",
    {},
    task.about,
    finished.length > 0 && el("span.said", {}, `Finished by ${finished.join(", ")}`),
  );
  return el("section.card.task", {}, button({ key: task.key, label: task.title, style: "primary" }), about, progress);
}

function outputs({ checked, disputed, model }) {
  const link = (path, label, more) => el("a", { href: addressOf(path), ...more }, label);
  return el(
    "section.card.outputs",
    {},
    el(
      "p",
      {},
      link("report.html", "Validation report", { id: "report", target: "_blank" }),
      " or save it as ",
      link("report.html", "HTML", { download: "validation.html" }),
      " or ",
      link("figures.csv", "CSV"),
    ),
    el(
      "p",
      {},
      checked ? link("labels.jsonl", "Export labels") : "Labels to export:",
      ` ${counted(checked, "finished note")}`,
      disputed > 0 && `, and ${disputed} more once settled`,
    ),
    el("p.hint", {}, `Model: ${model}`),
  );
}

/** Show the tasks, or go on with the one that `resume` names, as after a reload. */
async function showTasks(resume = "") {
  const overview = await post("overview", { reviewer });
  const tasks = tasksOf(overview);
  byId("who").textContent = reviewer;
  const resumed = tasks.find(({ task, settling }) => resume === `#${settling ? "settle-" : ""}${task}`);
  if (resumed) return begin(resumed);
  history.replaceState(null, "", location.search);
  byId("task").textContent = byId("progress").textContent = "";
  byId("bar").hidden = true;
  showScreen(el("main.pane.plain", {}, nameField(overview.reviewers), tasks.map(card), outputs(overview)));
  const commands = tasks.map((task) => ({ key: task.key, run: () => begin(task) }));
  activate(() => [...commands, { key: "n", run: () => edit(byId("reviewer")) }]);
}

byId("home").addEventListener("click", () => enqueue(showTasks));
enqueue(() => showTasks(location.hash));
