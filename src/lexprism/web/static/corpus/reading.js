// The options that say how the open file is read and filtered.

import { useState } from "preact/hooks";
import { request } from "../api.js";
import {
  Checkbox,
  CheckboxGroup,
  Dialog,
  FileButton,
  Form,
  Select,
  TextField,
} from "../components/controls.js";
import { Status } from "../components/status.js";
import { parseLines } from "../format.js";
import { html } from "../html.js";
import { useAction, useRequest } from "../requests.js";
import { useAppState } from "../state.js";
import { uploadFiles } from "./upload.js";

const LAYOUTS = [
  ["", "Automatic"],
  ["document", "The whole file"],
  ["paragraphs", "Each paragraph"],
  ["lines", "Each line"],
  ["turns", "Each speaker’s turn"],
  ["table", "Each table row"],
];

/**
 * Return `settings` with one choice of an ambiguity applied.
 * @param {Api.ReadSettings} settings @param {string} option @param {string} choice
 * @returns {Api.ReadSettings}
 */
export function applyChoice(settings, option, choice) {
  if (option === "text_column") return { ...settings, text_column: [choice] };
  if (option === "missing") return { ...settings, missing: [...settings.missing, choice] };
  if (option === "lexicon") return { ...settings, stored_scores: false };
  if (option !== "header_row") return { ...settings, [option]: choice };
  return { ...settings, no_header: choice === "none", header_row: Number(choice) || null };
}

/** Return an action that reads the open file again with other settings. */
export function useRereader() {
  const { scope, view, select } = useAppState();
  const action = useAction();
  /** @param {Api.ReadSettings} settings @param {File | null} [metadata] Null removes the table. */
  const reread = (settings, metadata) =>
    action.run(async (operation) => {
      const upload = metadata
        ? await uploadFiles(operation, [{ path: metadata.name, file: metadata }])
        : "";
      const body = { settings, metadata_upload: metadata === undefined ? null : upload };
      const { id } = await operation.runJob("corpus/reread", { corpus: scope.corpus }, body);
      await select({ corpus: id }, { [`${id}/question`]: view[`${scope.corpus}/question`] });
    });
  return { action, reread };
}

/** @param {{file: Api.CorpusSummary, onClose: () => void}} props */
export function ReadingDialog({ file, onClose }) {
  const [settings, setSettings] = useState(file.settings);
  const [missing, setMissing] = useState(file.settings.missing.join("\n"));
  const [metadata, setMetadata] = useState(/** @type {File | null | undefined} */ (undefined));
  const { action, reread } = useRereader();
  const update = (changes) => setSettings({ ...settings, ...changes });
  const bindText = (name) => ({
    value: settings[name] ?? "",
    onChange: (value) => update({ [name]: value || null }),
  });
  const bindNumber = (name) => ({
    ...bindText(name),
    type: "number",
    onChange: (value) => update({ [name]: Number(value) || null }),
  });
  const metadataName = metadata === undefined ? file.metadata : metadata?.name;
  const describeColumn = (name) => [
    name,
    file.descriptions[name] ? `${name}: ${file.descriptions[name]}` : name,
  ];
  function apply() {
    const newSettings = { ...settings, missing: parseLines(missing) };
    const isUnchanged =
      metadata === undefined && JSON.stringify(newSettings) === JSON.stringify(file.settings);
    return isUnchanged ? onClose() : reread(newSettings, metadata);
  }
  return html`<${Dialog} title="Reading options" onClose=${onClose}>
    <${Form} class="stack" onSubmit=${apply}>
      ${
        file.has_inputs &&
        file.input_columns.length > 1 &&
        html`<${CheckboxGroup} label="Text columns" options=${file.input_columns.map(describeColumn)}
          values=${settings.text_column.length ? settings.text_column : file.text_columns}
          onChange=${(names) => update({ text_column: names })} />`
      }
      <${Filters} file=${file} conditions=${settings.where} onChange=${(where) => update({ where })} />
      <${TextField} label="Minimum words in a text" ...${bindNumber("min_words")} />
      ${
        file.has_inputs &&
        html`<details open=${Boolean(file.error)}>
          <summary>File format and participant table</summary>
          <div class="fields">
            <${TextField} label="Encoding" placeholder="Automatic" ...${bindText("encoding")} />
            <${TextField} label="Sheet" placeholder=${file.sheets[0] ?? "Automatic"} hint="A name, or * for all" ...${bindText("sheet")} />
            <${TextField} label="Header row" placeholder="Automatic" ...${bindNumber("header_row")} />
            <${TextField} label="Separator" placeholder="Automatic" ...${bindText("separator")} />
            <${Select} label="One text is" options=${LAYOUTS} ...${bindText("layout")} />
            <${TextField} label="Missing-value codes" rows="1" hint="One on each line" value=${missing} onChange=${setMissing} />
          </div>
          <${Checkbox} label="The first row is data" checked=${settings.no_header} onChange=${(value) => update({ no_header: value })} />
          <${Checkbox} label="Leave texts that are not in English unscored" checked=${settings.check_language}
            onChange=${(value) => update({ check_language: value })} />
          <div class="row">
            <${FileButton} label="Join a participant table" onChange=${([table]) => setMetadata(table)} />
            ${metadataName && html`<button type="button" class="chip removes" onClick=${() => setMetadata(null)}>${metadataName}</button>`}
          </div>
        </details>`
      }
      <${Status} of=${action} label="Reading" />
      <footer><button class="primary" disabled=${action.isLoading}>Apply</button></footer>
    <//>
  <//>`;
}

/** @param {{file: Api.CorpusSummary, conditions: string[], onChange: (conditions: string[]) => void}} props */
function Filters({ file, conditions, onChange }) {
  const [column, setColumn] = useState("");
  const [typedValue, setTypedValue] = useState("");
  /** @type {ReturnType<typeof useRequest<Api.PreviewResponse>>} */
  const { data } = useRequest(file.error ? null : [file.id], () =>
    request("GET", "corpus/preview", { query: { corpus: file.id } }),
  );
  const values = data?.values[column];
  const otherConditions = conditions.filter(
    (item) => !values?.some((value) => item === `${column}=${value}`),
  );
  const addTyped = (operator) =>
    typedValue && onChange([...new Set([...conditions, `${column}${operator}${typedValue}`])]);
  return html`${
    data &&
    html`<${Select} label="Keep only some rows, by" value=${column} onChange=${setColumn}
      options=${[["", "Choose a column…"], ...data.columns.filter((name) => name !== file.text_column)]} />`
  }
    ${
      values
        ? html`<${CheckboxGroup} label="Values to keep" options=${values.map((value) => [`${column}=${value}`, value])}
          values=${conditions} onChange=${onChange} />`
        : column &&
          html`<div class="row end">
            <${TextField} label="Value" value=${typedValue} onChange=${setTypedValue} />
            <button type="button" onClick=${() => addTyped("=")}>Keep</button>
            <button type="button" onClick=${() => addTyped("!=")}>Exclude</button>
          </div>`
    }
    ${
      otherConditions.length > 0 &&
      html`<div class="row">
        ${otherConditions.map(
          (
            item,
          ) => html`<button type="button" class="chip removes" aria-label="Remove the filter ${item}"
            onClick=${() => onChange(conditions.filter((other) => other !== item))}>${item}</button>`,
        )}
      </div>`
    }`;
}
