// Corpus: the open file with its read report, and the views of its scores.

import { useState } from "preact/hooks";
import { request } from "../api.js";
import { Card, Dialog } from "../components/controls.js";
import { Tabs } from "../components/navigation.js";
import { DownloadMenu, FORMAT_LABELS, Provenance } from "../components/results.js";
import { Choices, Notes, Status } from "../components/status.js";
import { formatCount } from "../format.js";
import { html } from "../html.js";
import { useAction, useRequest } from "../requests.js";
import { useAppState, useCorpusState } from "../state.js";
import { CategoriesView } from "./categories.js";
import { ConcordanceView } from "./concordance.js";
import { applyChoice, ReadingDialog, useRereader } from "./reading.js";
import { ScorePrompt, useScores } from "./scores.js";
import { DescriptivesView, TopicsView } from "./summaries.js";
import { ColumnName, TableView } from "./table.js";
import { DropZone, useFileOpener } from "./upload.js";

const VIEWS = {
  Categories: CategoriesView,
  Table: TableView,
  Descriptives: DescriptivesView,
  Topics: TopicsView,
  Concordance: ConcordanceView,
};
const SCORE_FILES = ["csv", "xlsx", "sav", "dta", "parquet"].map((suffix) => [
  FORMAT_LABELS[suffix],
  `corpus/scores.${suffix}`,
]);

export function CorpusTab() {
  const { file } = useAppState().server;
  const opener = useFileOpener();
  const scores = useScores().data;
  const [viewName, setViewName] = useCorpusState("view", "Categories");
  if (!file) return html`<${DropZone} opener=${opener} />`;
  return html`<${Status} of=${opener.action} label="Reading" />
    <${FileCard} file=${file} />
    ${
      scores &&
      html`<div class="row spread">
          <${Tabs} class="segments" label="Views" names=${Object.keys(VIEWS)} value=${viewName} onChange=${setViewName} />
          <${DownloadMenu} label="Download scores" files=${SCORE_FILES} />
        </div>
        <${VIEWS[viewName] ?? CategoriesView} key=${scores.provenance.scores_id} scores=${scores} />`
    }`;
}

/** @param {{file: Api.CorpusSummary}} props */
function FileCard({ file }) {
  const { server, scope, view, select } = useAppState();
  const scores = useScores();
  const [dialog, setDialog] = useState("");
  const { action: rereading, reread } = useRereader();
  const closing = useAction();
  const close = () =>
    closing.run(async () => {
      await request("DELETE", "corpus", { query: { corpus: file.id } });
      const keys = Object.keys(view).filter((key) => key.startsWith(`${file.id}/`));
      await select({ corpus: "" }, Object.fromEntries(keys.map((key) => [key, undefined])));
    });
  const summary = scores.data
    ? `${formatCount(scores.data.scored_count, "text")} scored`
    : formatCount(file.rows, "row");
  const { ambiguity } = file;
  const choose = (choice) =>
    ambiguity && reread(applyChoice(file.settings, ambiguity.option, choice));
  return html`<${Card} title=${html`${file.name} <small>${!file.error && summary}</small>`}
    actions=${html`<button type="button" class="quiet" onClick=${() => setDialog("reading")}>Reading options</button>
      <button type="button" class="quiet" onClick=${() => (scores.data ? setDialog("close") : close())}>Close</button>`}>
    ${file.report && html`<p class="muted" aria-label="Read report">${file.report}</p>`}
    ${
      ambiguity &&
      html`<${Choices} ambiguity=${ambiguity} onChoose=${choose}>
      ${
        ambiguity.option === "text_column" &&
        ambiguity.choices.length > 1 &&
        html`<button type="button" onClick=${() => reread({ ...file.settings, text_column: ambiguity.choices })}>All of these</button>`
      }
    <//>`
    }
    ${file.error && !ambiguity && html`<p class="message error" role="alert">${file.error}</p>`}
    <${Status} of=${rereading} label="Reading" /><${Status} of=${closing} />
    ${
      file.has_stored_scores &&
      html`<p class="message" role="note">
        <span>These scores were stored with the file, so the lexicon and method above do not apply to them.</span>
        ${file.text_column && html`<button type="button" onClick=${() => reread({ ...file.settings, stored_scores: false })}>Score the texts again</button>`}
      </p>`
    }
    ${server.scores && !scores.data && html`${!server.scores.current && html`<${Preview} file=${file} />`}<${ScorePrompt} />`}
    ${scores.data && html`<${Notes} notes=${scores.data.notes} /><${Provenance} of=${scores.data.provenance} />`}
    ${dialog === "reading" && html`<${ReadingDialog} key=${scope.corpus} file=${file} onClose=${() => setDialog("")} />`}
    ${
      dialog === "close" &&
      html`<${Dialog} title="Close ${file.name}?" onClose=${() => setDialog("")}>
        <p>Its scores and findings are discarded, unless you have saved a workspace. Lexicon edits and labels are kept.</p>
        <footer>
          <button type="button" onClick=${() => setDialog("")}>Keep it open</button>
          <button type="button" class="primary" onClick=${close}>Close the file</button>
        </footer>
      <//>`
    }
  <//>`;
}

/** @param {{file: Api.CorpusSummary}} props */
function Preview({ file }) {
  /** @type {ReturnType<typeof useRequest<Api.PreviewResponse>>} */
  const { data } = useRequest([file.id], () =>
    request("GET", "corpus/preview", { query: { corpus: file.id } }),
  );
  if (!data) return null;
  const getClass = (index) => (data.columns[index] === file.text_column ? "text selected" : "");
  return html`<div class="table-frame" tabindex="0">
    <table aria-label="Preview">
      <thead><tr>${data.columns.map((name, index) => html`<th class=${getClass(index)}><${ColumnName} name=${name} /></th>`)}</tr></thead>
      <tbody>
        ${data.rows.map((row) => html`<tr>${row.map((cell, index) => html`<td class=${getClass(index)}><span dir="auto">${cell}</span></td>`)}</tr>`)}
      </tbody>
    </table>
  </div>`;
}
