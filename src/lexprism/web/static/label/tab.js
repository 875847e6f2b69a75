// Label: a random sample of texts to label by keyboard, shown without their scores.

import { useRef, useState } from "preact/hooks";
import { request } from "../api.js";
import { Card, ignoreDoubleClick, Select } from "../components/controls.js";
import { DownloadMenu } from "../components/results.js";
import { Status } from "../components/status.js";
import { RequireScores } from "../corpus/scores.js";
import { formatCount, formatInteger } from "../format.js";
import { html } from "../html.js";
import { useAction, useEventListener, useRequest } from "../requests.js";
import { useAppState, useCategory, useCorpusState } from "../state.js";
import { Agreement } from "./agreement.js";

const LABEL_FILES = [
  ["Labelled texts (CSV)", "labels/labels.csv"],
  ["Labelled texts (Excel)", "labels/labels.xlsx"],
];

export function LabelTab() {
  const [category] = useCategory(useAppState().server.categories);
  return html`<${RequireScores} title="Check a category against your own judgement"
    description="Label a random sample of texts to measure how well the scores agree with you, and to train the category. This needs a scored file.">
    <${Labelling} key=${category} />
  <//>`;
}

function Labelling() {
  const { server, scope } = useAppState();
  const [category, setCategory] = useCategory(server.categories);
  const [skippedRows, setSkippedRows] = useCorpusState(
    `skipped/${category}`,
    /** @type {number[]} */ ([]),
  );
  // Labelled rows leave the queue at once, so that fast key presses never label one text twice.
  const [labelledRows, setLabelledRows] = useState(/** @type {number[]} */ ([]));
  const [savedCount, setSavedCount] = useState(0);
  const [cluster] = useCorpusState("labelCluster", null);
  const pendingWrite = useRef(Promise.resolve());
  const action = useAction();
  const query = { corpus: scope.corpus };
  /** @type {ReturnType<typeof useRequest<Api.LabelsResponse>>} */
  const labels = useRequest(
    [category, savedCount, skippedRows],
    () =>
      request("GET", "labels", { query: { ...query, category, skip: skippedRows.map(String) } }),
    { group: category },
  );
  const { data } = labels;
  const current = data?.queue.find(
    ({ row }) => !labelledRows.includes(row) && !skippedRows.includes(row),
  );
  const lastRow = labelledRows.at(-1) ?? (labels.isLoading ? null : data?.last_row);

  /** @param {number} row @param {number | null} label */
  function storeLabel(row, label) {
    const removeRow = (rows) => rows.filter((other) => other !== row);
    setLabelledRows(label === null ? removeRow : (rows) => [...rows, row]);
    const write = () => request("PUT", "labels", { query, body: { category, row, label } });
    const written = pendingWrite.current.then(write);
    pendingWrite.current = written.then(
      () => setSavedCount((count) => count + 1),
      (error) => {
        setLabelledRows(removeRow);
        return action.run(() => Promise.reject(error));
      },
    );
  }

  const commands = {
    y: () => current && storeLabel(current.row, 1),
    n: () => current && storeLabel(current.row, 0),
    s: () => current && setSkippedRows([...skippedRows, current.row]),
    b: () => lastRow && storeLabel(lastRow, null),
  };
  useEventListener(window, "keydown", (event) => {
    const isModified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
    if (!isModified && !event.target.closest("input, select, dialog"))
      commands[event.key.toLowerCase()]?.();
  });
  const renderButton = (key, label, isEnabled, className = "") =>
    html`<button type="button" class=${className} disabled=${!isEnabled} aria-keyshortcuts=${key}
      onClick=${ignoreDoubleClick(commands[key])}>${label}<kbd aria-hidden="true">${key.toUpperCase()}</kbd></button>`;
  const options = server.categories.map((name) => [
    name,
    data?.counts[name] ? `${name} (${data.counts[name]})` : name,
  ]);

  return html`<div class="split reversed">
    <${Card} aria-label="Text to label">
      <div class="row spread selection">
        <${Select} label="Category" value=${category} options=${options} onChange=${setCategory} />
        ${Object.keys(data?.counts ?? {}).length > 0 && html`<${DownloadMenu} files=${LABEL_FILES} query=${{ cluster }} />`}
      </div>
      <h2>Does this text express ${category}?</h2>
      <p class="label-text" dir="auto" tabindex="0" aria-live="polite">
        ${current?.text ?? (data && !labels.isLoading && html`<span class="muted">No text is left to label.</span>`)}
      </p>
      <div class="row">
        ${renderButton("y", "Yes", current)}${renderButton("n", "No", current)}
        ${renderButton("s", "Skip", current, "quiet")}${renderButton("b", "Back", lastRow, "quiet")}
      </div>
      <small role="status">
        ${data && `${formatCount(data.label_count, "label")}, ${formatInteger(data.positive_count)} yes. `}
        Texts come in random order, and each label is saved at once.
      </small>
      ${labels.error && html`<${Status} of=${labels} />`}${action.error && html`<${Status} of=${action} />`}
    <//>
    ${data && html`<${Agreement} labels=${data} />`}
  </div>`;
}
