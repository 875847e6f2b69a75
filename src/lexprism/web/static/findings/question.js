// The form that says what to compare.

import { request } from "../api.js";
import { Checkbox, CheckboxGroup, Form, Select, TextField } from "../components/controls.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";

/** The form's values. The column fields hold "" for none. */
export const EMPTY_QUESTION = {
  outcome: "",
  moreOutcomes: /** @type {string[]} */ ([]),
  cluster: "",
  kind: "auto",
  baseline: "",
  moderator: "",
  covariates: /** @type {string[]} */ ([]),
  factors: /** @type {string[]} */ ([]),
  adjustLength: false,
  alpha: "0.05",
  examples: "3",
};

/** @typedef {typeof EMPTY_QUESTION} Question */

const INDEPENDENT = "\n"; // not a possible column name
const KINDS = [
  ["auto", "Automatic"],
  ["classes", "Groups"],
  ["numbers", "A numeric scale"],
];

/** Return the body of a request to compare. @param {Question} question */
export function buildCompareRequest(question) {
  const { outcome, cluster, kind, covariates, factors } = question;
  return {
    outcome: [...new Set([outcome, ...question.moreOutcomes])],
    cluster: cluster && cluster !== INDEPENDENT ? cluster : null,
    independent: cluster === INDEPENDENT,
    kind,
    baseline: question.baseline || null,
    moderator: question.moderator || null,
    covariates: covariates.filter((name) => !factors.includes(name)),
    factors: factors.filter((name) => covariates.includes(name)),
    adjust_length: question.adjustLength,
    alpha: Number(question.alpha),
    examples: Number(question.examples),
  };
}

/**
 * @param {{file: Api.CorpusSummary, question: Question, onChange: (question: Question) => void,
 *   onSubmit: () => void}} props
 */
export function QuestionForm({ file, question, onChange, onSubmit }) {
  /** @type {ReturnType<typeof useRequest<Api.PreviewResponse>>} */
  const preview = useRequest([file.id], () =>
    request("GET", "corpus/preview", { query: { corpus: file.id } }),
  );
  const columns = file.columns.filter((name) => name !== file.text_column);
  const otherColumns = columns.filter((name) => name !== question.outcome);
  const hasPosition = columns.includes("conversation") && !columns.includes("position");
  const groups = preview.data?.values[question.outcome] ?? [];
  const bind = (name) => ({
    value: question[name],
    onChange: (value) => onChange({ ...question, [name]: value }),
  });
  const bindList = (name) => ({ values: question[name], onChange: bind(name).onChange });
  return html`<${Form} class="stack" onSubmit=${onSubmit}>
    <div class="row end">
      <${Select} label="Outcome" value=${question.outcome} options=${[["", "Choose a column…"], ...columns, ...(hasPosition ? [["position", "Position in the conversation"]] : [])]}
        onChange=${(outcome) => onChange({ ...question, outcome, baseline: "" })} />
      <${Select} label="Who wrote each text" ...${bind("cluster")}
        options=${[["", "Detect automatically"], [INDEPENDENT, "A different person each"], ...columns]} />
      <button class="primary" disabled=${!question.outcome}>Compare</button>
    </div>
    <details>
      <summary>More options</summary>
      <div class="fields">
        <${Select} label="Read the outcome as" options=${KINDS} ...${bind("kind")} />
        <${Select} label="Baseline group" options=${[["", "Automatic"], ...groups]} ...${bind("baseline")} />
        <${Select} label="Moderator" options=${[["", "None"], ...columns]} ...${bind("moderator")} />
        <${TextField} label="False discovery rate" type="number" step="0.01" ...${bind("alpha")} />
        <${TextField} label="Texts quoted for each finding" type="number" ...${bind("examples")} />
      </div>
      <${CheckboxGroup} label="Hold constant" options=${columns} ...${bindList("covariates")} />
      ${question.covariates.length > 0 && html`<${CheckboxGroup} label="Of these, the numbers are group codes in" options=${question.covariates} ...${bindList("factors")} />`}
      <${Checkbox} label="Hold the length of the texts constant" checked=${question.adjustLength} onChange=${bind("adjustLength").onChange} />
      <${CheckboxGroup} label="Further outcomes" options=${otherColumns} ...${bindList("moreOutcomes")} />
    </details>
  <//>`;
}
