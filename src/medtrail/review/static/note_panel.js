// The panel beside a note: what is in focus, and a button for every key.

import { button } from "./commands.js";
import { counted, el, words } from "./dom.js";
import { settings } from "./server.js";

export function notePanel(screen) {
  const commands = screen.commands();
  const group = (name) => commands.filter((command) => command.group === name);
  const statuses = [...new Set(group("events").map((command) => command.style))];
  return [
    el("section.subject", { "aria-live": "polite" }, subject(screen)),
    el("div.row", {}, group("main").map(button)),
    el("h2", {}, "Event"),
    statuses.map((status) =>
      el(
        "div.grid.three",
        {},
        group("events")
          .filter(({ style }) => style === status)
          .map(button),
      ),
    ),
    el("h2", {}, "Reason"),
    el("div.grid.three.reasons", {}, group("reasons").map(button)),
    el("div.grid.quiet", {}, group("edit").map(button)),
  ];
}

function subject(screen) {
  const { mark, marks, selected, text } = screen;
  if (selected) {
    const use = mark?.reason ? `, or W or a reason's key to give it as the reason for ${text.quote(mark)}` : "";
    return [el("h1", {}, text.quote(selected)), el("p", {}, `Press an event's key to add this as a mention${use}.`)];
  }
  if (mark) return mention(screen);
  const open = marks.filter((one) => !one.checked).length;
  if (open) return [el("h1", {}, `${counted(open, "mention")} to check`)];
  const help = "Double-click a name, or press / and type its first letters. Then press the key of its event.";
  const title = marks.length ? `${counted(marks.length, "mention")}. Is any missing?` : "Mark each drug and supplement";
  return [el("h1", {}, title), el("p", {}, help)];
}

function mention({ mark, marks, opinions, text }) {
  const sure = mark.confidence == null ? "" : ` · the model is ${Math.round(mark.confidence * 100)}% sure`;
  return [
    el("h1", {}, text.quote(mark)),
    el(
      "p.hint",
      {},
      `${mark.kind} · ${marks.indexOf(mark) + 1} of ${marks.length}${mark.checked ? " · checked" : sure}`,
    ),
    mark.event ? el("p", {}, labelOf(mark, text)) : !opinions.length && el("p", {}, "Choose its event, or remove it."),
    opinions.map((opinion, index) => opinionOf(opinion, index, Boolean(mark.event), text)),
  ];
}

function opinionOf({ reviewer, marks }, index, isSettled, text) {
  const said = marks.map((mark) => el("span.said", {}, `${text.quote(mark)} (${mark.kind}) `, labelOf(mark, text)));
  const label = [el("b", {}, reviewer), said.length ? said : el("span.said", {}, "no mention")];
  return isSettled ? el("p.opinion", {}, label) : button({ key: String(index + 1), label, style: "opinion" });
}

function labelOf(mark, text) {
  const quote = mark.reason_end && text.quote({ start: mark.reason_start, end: mark.reason_end });
  return [
    el(`span.chip.${settings.statuses[mark.event]}`, {}, words(mark.event)),
    mark.reason ? ` ${words(mark.reason)} ` : null,
    quote ? el("mark.reason", {}, quote) : null,
  ];
}
