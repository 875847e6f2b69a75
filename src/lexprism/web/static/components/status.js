// Progress, errors, notes and choices, each shown beside the result that it concerns.

import { formatPercent } from "../format.js";
import { html } from "../html.js";

const QUESTIONS = {
  text_column: "Which column holds the texts?",
  sheet: "Which sheet should be read?",
  layout: "What counts as one text?",
  header_row: "Which row holds the column names?",
  ids: "Are these ids the same?",
  cluster: "Which column says who wrote each text?",
  missing: "Is this a code for a missing value?",
};
const CHOICE_LABELS = {
  sheet: { "*": "All sheets" },
  layout: {
    document: "The whole file",
    paragraphs: "Each paragraph",
    lines: "Each line",
    turns: "Each speaker’s turn",
    table: "Each table row",
  },
  header_row: { none: "None: the first row is data", 1: "The first row" },
  ids: { merge: "Yes, merge them", exact: "No, they differ" },
};

/** @param {{notes?: string[]}} props */
export function Notes({ notes = [] }) {
  return [...new Set(notes)].map((note) => html`<p class="message" role="note">${note}</p>`);
}

/**
 * The progress, error or notices of a request.
 * @param {{of: import("../requests.js").RequestStatus, label?: string, onCancel?: () => void}} props
 */
export function Status({ of: status, label = "Working", onCancel = status.cancel }) {
  const { isLoading, task, error, notices, retry } = status;
  if (error) {
    return html`<p class="message error" role="alert">
      <span>${error}</span>${retry && html`<button type="button" onClick=${retry}>Try again</button>`}
    </p>`;
  }
  if (!isLoading) return html`<${Notes} notes=${notices} />`;
  const share = task?.total ? (task.done ?? 0) / task.total : undefined;
  return html`<div class="progress" role="status">
    <span>${task?.description ?? label}… ${share !== undefined && formatProgress(share, task?.seconds)}</span>
    ${share === undefined ? html`<progress key="unknown" />` : html`<progress value=${share} />`}
    <button type="button" class="quiet" onClick=${onCancel}>Cancel</button>
  </div>`;
}

/** @param {number} share */
function formatProgress(share, elapsedSeconds = 0) {
  const minutes = Math.round((elapsedSeconds * (1 - share)) / share / 60);
  const hasEstimate = elapsedSeconds > 5 && share > 0 && minutes > 0;
  return `${formatPercent(share)}${hasEstimate ? `, about ${minutes} min left` : ""}`;
}

/**
 * The choices that resolve an ambiguous input.
 * @param {{ambiguity: Api.Ambiguity, onChoose: (choice: string) => void,
 *   children?: import("../html.js").Children}} props
 */
export function Choices({ ambiguity: { message, option, choices }, onChoose, children }) {
  const cause = message.split(/(?<=\.) /).filter((sentence) => !/ --\w/.test(sentence));
  return html`<div class="question" role="group" aria-label="Choices">
    <h3>${QUESTIONS[option] ?? "Choose how to continue"}</h3>
    <p class="muted">${cause.join(" ")}</p>
    <div class="row">
      ${choices.map(
        (choice) =>
          html`<button type="button" onClick=${() => onChoose(choice)}>${CHOICE_LABELS[option]?.[choice] ?? choice}</button>`,
      )}
      ${children}
    </div>
  </div>`;
}
