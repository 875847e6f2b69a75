// The bar that selects this window's file, lexicons, method and model.

import { useState } from "preact/hooks";
import { CheckboxGroup, Dialog, Form, Select } from "./components/controls.js";
import { Status } from "./components/status.js";
import { formatCount, formatModel, METHOD_LABELS } from "./format.js";
import { html } from "./html.js";
import { useAction } from "./requests.js";
import { useAppState } from "./state.js";

const METHOD_HINTS = {
  contrast: "Reads each sentence as a whole, including negation and word senses.",
  cosine: "The published SenteCon algorithm.",
  count: "The percentage of words in each category, as in LIWC. It needs no model.",
  soft: "Counts the terms, and words of nearly the same meaning.",
};

/** @param {Api.CorpusSummary} file @param {Api.CorpusSummary[]} files */
function formatFileOption(file, files) {
  if (files.filter(({ name }) => name === file.name).length === 1) return file.name;
  const details = [formatCount(file.rows, "row"), ...file.text_columns, ...file.settings.where];
  return `${file.name} (${details.join(", ")})`;
}

export function SelectionBar() {
  const { server, select } = useAppState();
  const { file, files, selected, method, model } = server;
  const [showsOptions, setShowsOptions] = useState(false);
  const action = useAction();
  const extraNames = selected.slice(1).map(({ name }) => name);
  const change = (changes) => action.run(() => select(changes));
  const fileOptions = [
    ["", "Open a file…"],
    ...files.map((item) => [item.id, formatFileOption(item, files)]),
  ];
  const summary = [
    METHOD_LABELS[method],
    method !== "count" && formatModel(model),
    ...extraNames.map((name) => `also ${name}`),
  ];
  const selectFile = (corpus) =>
    action.run(() => select({ corpus }, corpus ? {} : { tab: "Corpus" }));
  return html`<div class="selection">
      ${files.length > 0 && html`<${Select} label="File" value=${file?.id ?? ""} options=${fileOptions} onChange=${selectFile} />`}
      <${Select} label="Lexicon" value=${server.lexicon} options=${server.lexicons}
        onChange=${(name) => change({ lexicon: [name, ...extraNames] })} />
      <button type="button" class="quiet" aria-label="Scoring options" onClick=${() => setShowsOptions(true)}>
        ${summary.filter(Boolean).join(" · ")} <span class="link">Change</span>
      </button>
    </div>
    ${action.error && html`<${Status} of=${action} />`}
    ${showsOptions && html`<${ScoringDialog} onClose=${() => setShowsOptions(false)} />`}`;
}

/** Nothing takes effect before Apply, so passing a model starts no download. @param {{onClose: () => void}} props */
function ScoringDialog({ onClose }) {
  const { server, select } = useAppState();
  const [method, setMethod] = useState(server.method);
  const [model, setModel] = useState(server.model);
  const [extraNames, setExtraNames] = useState(server.selected.slice(1).map(({ name }) => name));
  const action = useAction();
  const apply = () =>
    action.run(() =>
      select({ method, model, lexicon: [server.lexicon, ...extraNames] }).then(onClose),
    );
  return html`<${Dialog} title="Scoring options" onClose=${onClose}>
    <${Form} class="stack" onSubmit=${apply}>
      <${Select} label="Method" hint=${METHOD_HINTS[method]} value=${method} onChange=${setMethod}
        options=${Object.entries(METHOD_LABELS)} />
      ${
        method !== "count" &&
        html`<${Select} label="Model" hint="${server.models[model]} It is downloaded on first use." value=${model}
          onChange=${setModel} options=${Object.keys(server.models).map((name) => [name, formatModel(name)])} />`
      }
      <${CheckboxGroup} label="Also score these lexicons" values=${extraNames} onChange=${setExtraNames}
        options=${server.lexicons.filter((name) => name !== server.lexicon)} />
      <${Status} of=${action} />
      <footer><button class="primary">Apply</button></footer>
    <//>
  <//>`;
}
