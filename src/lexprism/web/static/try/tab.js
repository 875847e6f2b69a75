// Try: one text's highest scores, the words behind one of them, and a word's sense.

import { useRef, useState } from "preact/hooks";
import { request } from "../api.js";
import { Card, Select } from "../components/controls.js";
import { CategoryName, FocusGroup } from "../components/navigation.js";
import { Command } from "../components/results.js";
import { Status } from "../components/status.js";
import { useExampleOpener } from "../corpus/upload.js";
import { formatDecimal } from "../format.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";
import { useAppState, useCorpusState, useViewState } from "../state.js";
import { Evidence } from "./evidence.js";
import { Sense } from "./sense.js";

const EXAMPLES = [
  "The offer slipped through my fingers.",
  "I lay awake again, going over the rent.",
  "We caught two bass before noon.",
];

export function TryTab() {
  const { scope, server } = useAppState();
  const [typedText, setTypedText] = useViewState("text", "");
  const [row, setRow] = useCorpusState("row", 0);
  /** @type {ReturnType<typeof useRequest<Api.TextResponse>>} */
  const rowText = useRequest(row ? [scope.corpus, row] : null, () =>
    request("GET", `corpus/rows/${row}`, { query: scope }),
  );
  const text = row ? (rowText.data?.text ?? "") : typedText;
  return html`${
    row
      ? html`<${Card} title=${rowText.data?.source}
          actions=${html`<button type="button" onClick=${() => setRow(undefined)}>Back to your own text</button>`}>
          <${Status} of=${rowText} /><p class="source-text" dir="auto" tabindex="0">${text}</p>
        <//>`
      : html`<${TextInput} value=${typedText} onChange=${setTypedText} />`
  }
    ${text.trim() ? html`<${TextResults} key=${row} text=${text} />` : !row && html`<${Introduction} hasFile=${server.file} />`}`;
}

/** @param {{value: string, onChange: (text: string) => void}} props */
function TextInput({ value, onChange }) {
  const input = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  function insertExample(example) {
    input.current?.focus();
    input.current?.select();
    document.execCommand("insertText", false, example); // unlike assignment, this can be undone
  }
  return html`<${Card}>
    <textarea ref=${input} class="main-input" rows="3" dir="auto" aria-label="Text" value=${value}
      placeholder="Type or paste a text" onInput=${(event) => onChange(event.target.value)} />
    <${FocusGroup} class="row" role="group" aria-label="Examples">
      <span class="muted">Examples</span>
      ${EXAMPLES.map((example) => html`<button type="button" class="chip" data-item onClick=${() => insertExample(example)}>${example}</button>`)}
    <//>
  <//>`;
}

/** @param {{hasFile: unknown}} props */
function Introduction({ hasFile }) {
  const { action, openExample } = useExampleOpener();
  return html`<div class="empty">
    <h2>See what a text expresses, and why</h2>
    <p class="muted">Type above to see its strongest categories and the words behind them. Your texts stay on this computer.</p>
    ${!hasFile && html`<button type="button" onClick=${openExample}>Open the example data</button>`}
    <${Status} of=${action} />
  </div>`;
}

/** @param {{text: string}} props */
function TextResults({ text }) {
  const { scope, server } = useAppState();
  const [storedCategory, setCategory] = useViewState("category", "");
  const [word, setWord] = useState({ source: "", selection: null });
  const details = useRef(/** @type {HTMLElement | null} */ (null));
  const pinned = server.categories.includes(storedCategory) ? storedCategory : null;
  /** @type {ReturnType<typeof useRequest<Api.TextScoresResponse & {text: string}>>} */
  const scores = useRequest(
    [server.selection_id, text, pinned],
    async (operation) => ({
      ...(await operation.runJob("score", scope, { text, category: pinned })),
      text,
    }),
    { group: server.selection_id },
  );
  if (!scores.data)
    return html`<${Card} class="pending"><${Status} of=${scores} label="Scoring" /><//>`;
  const category = pinned ?? scores.data.scores[0]?.[0];
  const selectedWord = word.source === text ? word.selection : null;
  function selectCategory(name) {
    setCategory(name);
    details.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
  return html`<div class="split">
    <${Card} title="Strongest categories" aria-busy=${scores.isLoading}>
      <${Bars} scores=${scores.data.scores} scale=${server.score_scale} value=${category} onChange=${selectCategory} />
      <${Status} of=${scores} label="Scoring" />
      <${Select} label="Another category" value="" onChange=${selectCategory} options=${[["", "Choose…"], ...server.categories]} />
      <small>${server.scale}</small>
      <${Command} command=${scores.data.command} />
    <//>
    <div class="stack" ref=${details}>
      ${
        category &&
        html`<${Evidence} text=${scores.data.text} category=${category} selectedWord=${selectedWord}
          onSelectWord=${(selection) => setWord({ source: text, selection })} />`
      }
      ${selectedWord && html`<${Sense} word=${selectedWord} />`}
    </div>
  </div>`;
}

/**
 * @param {{scores: [string, number][], scale: Api.ScoreScale, value: string,
 *   onChange: (name: string) => void}} props
 */
function Bars({ scores, scale, value, onChange }) {
  if (scores.length === 0)
    return html`<p class="muted">No word of this text is in the lexicon.</p>`;
  const values = scores.map(([, score]) => score);
  const minimum = Math.min(0, ...values);
  const range = Math.max(scale.strong, ...values) - minimum || 1;
  const getStyle = (score) => ({
    marginLeft: `${(100 * (Math.min(score, 0) - minimum)) / range}%`,
    width: `${(100 * Math.abs(score)) / range}%`,
  });
  return html`<${FocusGroup} class="bars" role="group" aria-label="Scores">
    ${scores.map(
      ([
        name,
        score,
      ]) => html`<button type="button" key=${name} data-item aria-pressed=${name === value} onClick=${() => onChange(name)}>
        <${CategoryName} name=${name} />
        <span class="lp-track ${score < 0 ? "lp-lowers" : "lp-raises"}"><span style=${getStyle(score)} /></span>
        <span class="lp-number">${formatDecimal(score)}</span>
      </button>`,
    )}
  <//>`;
}
