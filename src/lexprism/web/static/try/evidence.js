// A text with each word shaded by its contribution, and each sentence's own score.

import { useMemo, useState } from "preact/hooks";
import { Card } from "../components/controls.js";
import { FocusGroup } from "../components/navigation.js";
import { Status } from "../components/status.js";
import { formatCount, formatDecimal } from "../format.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";
import { useAppState } from "../state.js";

const MIN_UNDERLINED_SHARE = 0.15;
const SENTENCES_PER_PAGE = 60;

/**
 * @typedef {{text: string, start: number, end: number}} WordSelection Offsets are in code points.
 * @typedef {{selectedWord: WordSelection | null, onSelectWord: (word: WordSelection) => void}} WordProps
 */

/** @param {{text: string, category: string} & WordProps} props */
export function Evidence({ text, category, ...wordProps }) {
  const { scope, server } = useAppState();
  const [requestedPart, setPart] = useState(0);
  /** @type {ReturnType<typeof useRequest<Api.ExplainResponse>>} */
  const result = useRequest(
    [server.selection_id, text, category, requestedPart],
    (operation) =>
      operation.runJob("explain", scope, {
        text,
        categories: [category],
        html: false,
        part: requestedPart,
      }),
    { group: server.selection_id },
  );
  const explanation = result.data?.explanation;
  const evidence = explanation?.categories[0];
  const { part = 0, part_count: partCount = 1 } = result.data ?? {};
  const meaning = explanation?.scale.value_template.replace("{}", formatDecimal(evidence?.score));
  return html`<${Card} class="evidence" aria-busy=${result.isLoading}
    title=${html`${evidence?.name ?? category} <small>${meaning}${partCount > 1 && ", in this part"}</small>`}>
    ${
      partCount > 1 &&
      html`<div class="row spread">
        <span class="muted">Part ${part + 1} of ${partCount}. The bars are for the whole text.</span>
        <div class="row">
          <button type="button" disabled=${part === 0} onClick=${() => setPart(part - 1)}>Previous</button>
          <button type="button" disabled=${part + 1 === partCount} onClick=${() => setPart(part + 1)}>Next</button>
        </div>
      </div>`
    }
    ${result.data && html`<${Sentences} key=${part} result=${result.data} ...${wordProps} />`}
    <${Status} of=${{ ...result, notices: [] }} label="Weighing the words" />
  <//>`;
}

/** Return the words of each sentence, with the text before each word. @param {Api.Explanation} explanation */
function groupWords({ text, words, sentence_spans: spans }) {
  const characters = [...text];
  let wordIndex = 0;
  return spans.map(([sentenceStart], sentenceIndex) => {
    const sentenceEnd = spans[sentenceIndex + 1]?.[0] ?? characters.length;
    const items = [];
    let offset = sentenceIndex ? sentenceStart : 0;
    for (let word = words[wordIndex]; word && word.start < sentenceEnd; word = words[++wordIndex]) {
      const prefix = characters.slice(offset, word.start).join("");
      const content = characters.slice(Math.max(offset, word.start), word.end).join("");
      items.push({ index: wordIndex, start: word.start, end: word.end, prefix, content });
      offset = Math.max(offset, word.end);
    }
    return { items, suffix: characters.slice(offset, sentenceEnd).join("").trimEnd() };
  });
}

/** @param {{result: Api.ExplainResponse} & WordProps} props */
function Sentences({
  result: { explanation, sentence_scores: sentenceScores },
  selectedWord,
  onSelectWord,
}) {
  const [limit, setLimit] = useState(SENTENCES_PER_PAGE);
  const [activeIndex, setActiveIndex] = useState(-1);
  const sentences = useMemo(() => groupWords(explanation), [explanation]);
  const { contributions, baseline, score, nearest_terms } = /** @type {Api.CategoryEvidence} */ (
    explanation.categories[0]
  );
  const maximum =
    contributions.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) || 1;
  const scoreRange =
    sentenceScores
      .map(Number)
      .reduce((largest, value) => Math.max(largest, Math.abs(value)), explanation.scale.strong) ||
    1;
  const activeWord = explanation.words[activeIndex];

  function renderWord({ index, start, end, prefix, content }) {
    const contribution = contributions[index] ?? 0;
    const share = Math.abs(contribution) / maximum;
    const classes = `lp-word ${contribution < 0 ? "lp-lowers" : "lp-raises"} ${share < MIN_UNDERLINED_SHARE ? "" : "lp-marked"}`;
    const activate = () => setActiveIndex(index);
    return html`${prefix}<span role="button" data-item class=${classes} style="--lp-share:${share.toFixed(2)}"
      aria-pressed=${start === selectedWord?.start && explanation.text === selectedWord?.text} aria-description=${formatDecimal(contribution, { signed: true })}
      onFocus=${activate} onMouseEnter=${activate}
      onClick=${() => onSelectWord({ text: explanation.text, start, end })}>${content}</span>`;
  }

  function renderScore(value) {
    const width = `${(100 * Math.abs(value ?? 0)) / scoreRange}%`;
    return html`<span class="sentence-score" title="This sentence’s own score">
      <span class="lp-number">${formatDecimal(value)}</span>
      <span class="lp-track ${value < 0 ? "lp-lowers" : "lp-raises"}"><span style=${{ width }} /></span>
    </span>`;
  }

  return html`<${FocusGroup} class="sentences" role="group" aria-label="Words">
      ${sentences.slice(0, limit).map(
        ({ items, suffix }, index) => html`<div>
          ${sentenceScores.length > 0 && renderScore(sentenceScores[index])}
          <p class="lp-text" dir="auto">${items.map(renderWord)}${suffix}</p>
        </div>`,
      )}
      ${
        sentences.length > limit &&
        html`<button type="button" onClick=${() => setLimit(limit * 4)}>
          Show more (${formatCount(sentences.length - limit, "sentence")} left)</button>`
      }
    <//>
    <p class="muted legend">
      <span class="lp-word lp-raises lp-marked lp-key">raises</span>
      <span class="lp-word lp-lowers lp-marked lp-key">lowers</span>
      <output>${
        activeWord
          ? `“${activeWord.text}” adds ${formatDecimal(contributions[activeIndex], { signed: true })}.`
          : "Choose a word to see its sense."
      }</output>
    </p>
    <small>
      The words add ${formatDecimal(score - baseline, { signed: true })} to a baseline of ${formatDecimal(baseline)}.
      ${nearest_terms.length > 0 && ` Nearest terms: ${nearest_terms.join(", ")}.`}
    </small>`;
}
