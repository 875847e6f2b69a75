// The sense of the selected word in its sentence.

import { Card } from "../components/controls.js";
import { Figures } from "../components/results.js";
import { Status } from "../components/status.js";
import { formatCount, formatPercent } from "../format.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";
import { useAppState } from "../state.js";

const PARTS_OF_SPEECH = { n: "noun", v: "verb", a: "adjective", s: "adjective", r: "adverb" };

/** @param {{word: import("./evidence.js").WordSelection}} props */
export function Sense({ word }) {
  const { scope } = useAppState();
  /** @type {ReturnType<typeof useRequest<Api.SenseResponse>>} */
  const result = useRequest([scope.model, word], (operation) =>
    operation.runJob("sense", scope, word),
  );
  const status = html`<${Status} of=${result} label="Looking up the word" />`;
  if (!result.data) return html`<${Card} class="pending" aria-label="Sense">${status}<//>`;
  const { lemma, pos, confidence, definition, basis, alternatives, dimensions, generated } =
    result.data;
  const details = [
    pos && (PARTS_OF_SPEECH[pos] ?? pos),
    confidence && `${formatPercent(confidence)} confidence`,
  ];
  return html`<${Card} aria-label="Sense"
    title=${html`${lemma ?? result.data.word} <small>${details.filter(Boolean).join(" · ")}</small>`}>
    <p class="lead">${definition || "No definition"}</p>
    <small>${basis}</small>
    ${status}
    ${
      alternatives.length > 0 &&
      html`<details>
        <summary>${formatCount(alternatives.length, definition ? "other sense" : "listed sense")}</summary>
        <${Figures} rows=${alternatives.map((other) => [formatPercent(other.confidence), other.definition])} />
      </details>`
    }
    ${
      dimensions.length > 0 &&
      html`<details>
        <summary>Sparse dimensions</summary>
        <${Figures} rows=${dimensions.map(({ weight, words }) => [formatPercent(weight), words.join(", ")])} />
        ${generated && html`<small>Generated from these, and possibly wrong: <i>${generated}</i></small>`}
      </details>`
    }
  <//>`;
}
