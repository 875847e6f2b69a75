// Every use of a word in the corpus, grouped by sense.

import { useState } from "preact/hooks";
import { Card, Form, TextField } from "../components/controls.js";
import { Provenance, ResultDownloads } from "../components/results.js";
import { Notes, Status } from "../components/status.js";
import { formatCount, formatInteger, formatPercent } from "../format.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";
import { useAppState, useCorpusState } from "../state.js";

const CONTEXT_WIDTH = 45; // as in routes/concordance.py

export function ConcordanceView() {
  const { scope } = useAppState();
  const [word, setWord] = useCorpusState("concordance", "");
  const [typedWord, setTypedWord] = useState(word);
  /** @type {ReturnType<typeof useRequest<Api.ConcordanceResponse>>} */
  const result = useRequest(word ? [scope.corpus, scope.model, word] : null, (operation) =>
    operation.runJob("findings/concordance", scope, { word }),
  );
  const { data } = result;
  return html`<${Card} title="Concordance" actions=${data && html`<${ResultDownloads} result=${data} />`}>
      <p class="muted">See how a word is used in your texts, and in which senses.</p>
      <${Form} class="row end" onSubmit=${() => setWord(typedWord.trim())}>
        <${TextField} label="Word" value=${typedWord} onChange=${setTypedWord} />
        <button class=${data ? "" : "primary"}>Find its uses</button>
      <//>
      <${Status} of=${result} label="Searching" />
      ${data?.senses.length === 0 && html`<p>“${word}” does not occur in these texts.</p>`}
      ${data && html`<${Notes} notes=${data.notes} /><${Provenance} of=${data.provenance} />`}
    <//>
    ${data?.senses.map((sense) => html`<${SenseUses} sense=${sense} />`)}`;
}

/** @param {{sense: Api.SenseGroup}} props */
function SenseUses({ sense: { definition, uses, share, examples } }) {
  const details = `${formatCount(uses, "use")}, ${formatPercent(share)}`;
  return html`<${Card} title=${html`${definition || "No listed sense fits"} <small>${details}</small>`}>
    <div class="table-frame concordance" tabindex="0">
      <table>
        <thead><tr><th class="number">Row</th><th>In context</th><th class="number">Confidence</th></tr></thead>
        <tbody>
          ${examples.map(
            ({ row, left, word, right, confidence }) => html`<tr>
              <td class="number muted">${formatInteger(row)}</td>
              <td class="context" dir="auto">${left.length >= CONTEXT_WIDTH && "…"}${left}<mark>${word}</mark>${right}${right.length >= CONTEXT_WIDTH && "…"}</td>
              <td class="number muted">${formatPercent(confidence)}</td>
            </tr>`,
          )}
        </tbody>
      </table>
    </div>
    ${uses > examples.length && html`<small>The first ${examples.length} uses are shown. The download has all of them.</small>`}
  <//>`;
}
