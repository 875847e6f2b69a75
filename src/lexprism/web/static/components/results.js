// The parts that results share: provenance, command, downloads, excerpts and server-side views.

import { useState } from "preact/hooks";
import { downloadFile } from "../api.js";
import { formatDecimal, formatModel, METHOD_LABELS } from "../format.js";
import { html } from "../html.js";
import { useAction } from "../requests.js";
import { useAppState } from "../state.js";
import { Menu } from "./controls.js";
import { FocusGroup } from "./navigation.js";
import { Status } from "./status.js";

export const FORMAT_LABELS = {
  csv: "CSV",
  xlsx: "Excel",
  sav: "SPSS",
  dta: "Stata",
  parquet: "Parquet",
  docx: "Word",
  tex: "LaTeX",
  html: "HTML",
  svg: "SVG",
  png: "PNG",
  pdf: "PDF",
  yaml: "YAML",
};
const FILE_LABELS = {
  report: "Report",
  "report-with-quotes": "Report with quoted texts",
  effects: "Table of effects",
  apa: "APA table",
  "effects-figure": "Figure of effects",
  "data-figure": "Figure of the data",
  weights: "Weights",
  descriptives: "Table",
  correlations: "Figure of correlations",
  concordance: "Table",
  topics: "Lexicon",
};

/** @param {{command: string, children?: import("../html.js").Children}} props */
export function Command({ command, children }) {
  const [copied, setCopied] = useState("");
  const copy = () => navigator.clipboard.writeText(command).then(() => setCopied(command));
  return html`<details class="provenance">
    <summary>${children} <span class="link">Command</span></summary>
    <div class="row">
      <code>${command}</code>
      <button type="button" onClick=${copy}>${copied === command ? "Copied" : "Copy"}</button>
    </div>
  </details>`;
}

/** What a result was computed from, and the command that reproduces it. @param {{of: Api.Provenance}} props */
export function Provenance({ of: { corpus, text_columns, lexicons, method, model, command } }) {
  const columns = text_columns.map(
    (name) => `“${name.length > 40 ? `${name.slice(0, 40)}…` : name}”`,
  );
  const parts = [
    corpus,
    columns.join(", "),
    lexicons.join(", "),
    method && METHOD_LABELS[method],
    model && formatModel(model),
  ];
  return html`<${Command} command=${command}>${parts.filter(Boolean).join(" · ")}<//>`;
}

/** @param {{label?: string, files: [label: string, path: string][], disabled?: boolean,
 *   query?: import("../api.js").Query}} props */
export function DownloadMenu({ label = "Download", files, disabled, query }) {
  const { scope } = useAppState();
  const action = useAction();
  const download = (path) =>
    action.run(async (operation) =>
      operation.notices.push(...(await downloadFile(path, { ...scope, ...query }))),
    );
  const items = files.map(([text, path]) => [text, () => download(path)]);
  const hasMessage = !action.isLoading && (action.error || action.notices?.length);
  return html`<${Menu} label=${action.isLoading ? "Preparing…" : label} items=${items} disabled=${disabled} />
    ${
      hasMessage
        ? html`<div class="toast"><${Status} of=${action} />
          <button type="button" onClick=${action.cancel}>Dismiss</button></div>`
        : null
    }`;
}

/** @param {{result: {id: string, files: string[]}, disabled?: boolean}} props */
export function ResultDownloads({ result, ...attributes }) {
  const files = result.files.map((name) => {
    const [stem = "", suffix = ""] = name.split(".");
    return [
      `${FILE_LABELS[stem] ?? stem} (${FORMAT_LABELS[suffix]})`,
      `results/${result.id}/${name}`,
    ];
  });
  return html`<${DownloadMenu} files=${files} ...${attributes} />`;
}

/** HTML from `lexprism.views`, whose templates escape all user data. @param {{markup: string}} props */
export function ServerView({ markup }) {
  return html`<div class="lp" dangerouslySetInnerHTML=${{ __html: markup }} />`;
}

/** Return a function that opens a row of the corpus under Try. */
export function useRowOpener() {
  const { scope, updateView } = useAppState();
  return (/** @type {number} */ row, /** @type {string | undefined} */ category = undefined) =>
    updateView({ tab: "Try", [`${scope.corpus}/row`]: row, ...(category ? { category } : {}) });
}

/** @param {{excerpts: Api.Excerpt[], category?: string, emptyText?: string}} props */
export function Excerpts({ excerpts, category, emptyText }) {
  const openRow = useRowOpener();
  if (excerpts.length === 0) return html`<p class="muted">${emptyText}</p>`;
  return html`<${FocusGroup} class="excerpts">
    ${excerpts.map(
      ({
        row,
        source,
        text,
        score,
      }) => html`<button type="button" key=${row} data-item onClick=${() => openRow(row, category)}>
        ${score !== null && html`<b>${formatDecimal(score)}</b>`}
        <span><span dir="auto">${text}</span><small>${source}</small></span>
      </button>`,
    )}
  <//>`;
}

/** Figures with their explanations. @param {{rows: [string, import("../html.js").Children][]}} props */
export function Figures({ rows }) {
  return html`<dl class="figures">${rows.map(([value, text]) => html`<dt>${value}</dt><dd>${text}</dd>`)}</dl>`;
}
