// Findings: the comparison of every category with an outcome, and a readable model of it.

import { Card, Form, TextField } from "../components/controls.js";
import { Provenance, ResultDownloads, ServerView } from "../components/results.js";
import { Choices, Status } from "../components/status.js";
import { applyChoice, useRereader } from "../corpus/reading.js";
import { RequireScores } from "../corpus/scores.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";
import { useAppState, useCorpusState } from "../state.js";
import { buildCompareRequest, EMPTY_QUESTION, QuestionForm } from "./question.js";

/** @typedef {{scoresId: string, question: import("./question.js").Question}} Submission */

export function FindingsTab() {
  return html`<${RequireScores} title="Find the categories that go with an outcome"
    description="Compare groups, or relate the scores to a rating or a date. This needs a scored file.">
    <${Comparison} />
  <//>`;
}

function Comparison() {
  const { server, scope, updateView } = useAppState();
  const file = /** @type {Api.CorpusSummary} */ (server.file);
  const scoresId = server.scores?.id;
  const [question, setQuestion] = useCorpusState("question", EMPTY_QUESTION);
  const [submitted] = useCorpusState("comparison", /** @type {Submission | null} */ (null));
  const rereader = useRereader();
  const body =
    submitted && submitted.scoresId === scoresId ? buildCompareRequest(submitted.question) : null;
  /** @type {ReturnType<typeof useRequest<Api.ComparisonResponse>>} */
  const result = useRequest(
    body && [scoresId, body],
    (operation) => operation.runJob("findings/compare", scope, body),
    { keepJob: true },
  );
  const isStale = JSON.stringify(body) !== JSON.stringify(buildCompareRequest(question));
  const { data, ambiguity } = result;

  function submit(newQuestion = question) {
    updateView({
      [`${file.id}/question`]: newQuestion,
      [`${file.id}/comparison`]: { scoresId, question: newQuestion },
    });
    if (result.error) result.retry?.();
  }

  function choose(choice) {
    if (ambiguity?.option === "cluster") submit({ ...question, cluster: choice });
    else if (ambiguity) rereader.reread(applyChoice(file.settings, ambiguity.option, choice));
  }

  return html`<${Card}>
      <${QuestionForm} file=${file} question=${question} onChange=${setQuestion} onSubmit=${() => submit()} />
      ${
        ambiguity
          ? html`<${Choices} ambiguity=${ambiguity} onChoose=${choose}>
            ${ambiguity.option === "missing" && html`<button type="button" onClick=${() => submit({ ...question, kind: "numbers" })}>No, it is a real value</button>`}
          <//>`
          : html`<${Status} of=${{ ...result, retry: undefined }} label="Comparing" />`
      }
      <${Status} of=${rereader.action} label="Reading" />
      ${submitted && !body && html`<p class="message" role="note">The scores have changed since the last comparison. Press Compare to repeat it.</p>`}
      ${data && isStale && html`<p class="message" role="note">The form has changed, so the result below is out of date. Press Compare to update it.</p>`}
    <//>
    ${data && html`<${ComparisonResult} key=${data.id} comparison=${data} isStale=${isStale} />`}`;
}

/** @param {{comparison: Api.ComparisonResponse, isStale: boolean}} props */
function ComparisonResult({ comparison, isStale }) {
  const { scope } = useAppState();
  const [submitted, setSubmitted] = useCorpusState("model", {
    comparison: "",
    max_categories: /** @type {number | null} */ (null),
  });
  const [size, setSize] = useCorpusState("modelSize", "");
  /** @type {ReturnType<typeof useRequest<Api.ModelResponse>>} */
  const fitted = useRequest(
    submitted.comparison === comparison.id ? [submitted] : null,
    (operation) => operation.runJob("findings/fit", scope, submitted),
    { keepJob: true },
  );
  const model = fitted.data;
  return html`<${Card} class=${isStale ? "stale" : ""} aria-label="Comparison" title=${comparison.title}
      actions=${html`<${ResultDownloads} result=${comparison} disabled=${isStale} />`}>
      <${Provenance} of=${comparison.provenance} />
      <${ServerView} markup=${comparison.html} />
    <//>
    <${Card} class=${isStale ? "stale" : ""} aria-label="Model" title="Readable model"
      actions=${model && html`<${ResultDownloads} result=${model} disabled=${isStale} />`}>
      <p class="muted">A small linear model predicts the outcome from the categories, and is tested on held-out texts.</p>
      <${Form} class="row end" onSubmit=${() => setSubmitted({ comparison: comparison.id, max_categories: Number(size) || null })}>
        <${TextField} label="Maximum number of categories" type="number" placeholder="Automatic" value=${size} onChange=${setSize} />
        <button disabled=${isStale}>Fit a model</button>
      <//>
      ${model && submitted.max_categories !== (Number(size) || null) && html`<p class="message" role="note">The model below was fitted with another maximum. Fit it again to update it.</p>`}
      <${Status} of=${fitted} label="Fitting" />
      ${model && html`<${ServerView} markup=${model.html} /><${Provenance} of=${model.provenance} />`}
    <//>`;
}
