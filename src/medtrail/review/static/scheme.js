// The label scheme as the page words it.

import { words } from "./dom.js";
import { settings } from "./server.js";

export const EVENTS = {
  start: ["b", "begun or newly prescribed"],
  restart: ["r", "begun again"],
  continue: ["c", "in use"],
  increase: ["i", "dose raised"],
  decrease: ["d", "dose lowered, with no end stated"],
  stop: ["s", "use ended, or is ordered to end"],
  hold: ["h", "paused for now"],
  past: ["p", "used earlier and clearly not now, with no word of stopping"],
  given: ["g", "administered in this episode of care, with no word on whether it goes on"],
  considered: ["q", "advised, offered, discussed or conditional"],
  not_taken: ["n", "not used and not being stopped"],
  allergy: ["a", "listed as an allergy, with no account of stopping"],
  other: ["o", "another person's, general knowledge, or no telling"],
};

const REASONS = {
  adverse_event: "a side effect, toxicity, reaction or intolerance happened",
  contraindication: "a risk: interaction, pregnancy, kidney or liver function",
  ineffective: "no benefit, failure, progression, resistance",
  procedure: "surgery, a test, nothing by mouth",
  access: "cost, insurance, formulary, supply",
  patient_choice: "the patient's own decision, nonadherence, ran out",
  completed: "the course ended, or the drug is no longer needed",
  switch: "replaced by another drug, with no other reason given",
  unknown: "no reason is given",
};

export const isEnding = (event) => settings.statuses[event] === "discontinued";

/** The keys 1 to 9, for a mention or episode that has a reason. */
export function reasonCommands(part, choose) {
  return settings.reasons.map((reason, index) => ({
    group: "reasons",
    key: String(index + 1),
    label: words(reason),
    hint: REASONS[reason],
    on: part?.reason === reason,
    disabled: !part?.reason,
    run: () => choose(reason),
  }));
}
