// The agreement of a category's scores with the labels so far, before and after training.

import { Card, ignoreDoubleClick } from "../components/controls.js";
import { Command, Excerpts, Figures } from "../components/results.js";
import { Choices, Status } from "../components/status.js";
import { formatCount, formatDecimal } from "../format.js";
import { html } from "../html.js";
import { useAction, useRequest } from "../requests.js";
import { useAppState, useCorpusState } from "../state.js";

const MIN_LABELS = 10;
const MIN_CLASS_SIZE = 3;

/** @param {Api.Estimate} estimate @param {string} label */
function buildRow({ value, low, high }, label) {
  const interval =
    low !== null &&
    html`<small>95% interval ${formatDecimal(low)} to ${formatDecimal(high)}</small>`;
  return [formatDecimal(value), html`${label}${interval}`];
}

/** @param {{labels: Api.LabelsResponse}} props */
export function Agreement({
  labels: { category, label_count: count, positive_count: positiveCount, last_row: lastRow },
}) {
  const { server, scope, view, select } = useAppState();
  const hasEnough =
    count >= MIN_LABELS && Math.min(positiveCount, count - positiveCount) >= MIN_CLASS_SIZE;
  const [cluster, setCluster] = useCorpusState("labelCluster", /** @type {string | null} */ (null));
  const scoresId = server.scores?.id;
  /** @type {ReturnType<typeof useRequest<Api.AgreementResponse>>} */
  const result = useRequest(
    hasEnough ? [scoresId, category, cluster, count, positiveCount, lastRow] : null,
    (operation) => operation.runJob("labels/agreement", scope, { category, cluster }),
    { group: [scoresId, category] },
  );
  const training = useAction();
  const train = () =>
    training.run(async (operation) => {
      const { name } = await operation.runJob("labels/train", scope, { cluster });
      await select({ lexicon: [name, ...view.selection.lexicon.slice(1)] }, { tab: "Lexicon" });
    });
  const { data } = result;
  return html`<${Card} aria-label="Agreement" aria-busy=${result.isLoading}
    title=${html`Agreement <small>${data && `on ${formatCount(data.label_count, "label")}`}</small>`}>
    ${!hasEnough && html`<p class="muted">It appears after ${MIN_LABELS} labels, with at least ${MIN_CLASS_SIZE} of each answer.</p>`}
    ${
      data &&
      html`<div class="large">
          <${Figures} rows=${[
            buildRow(data.current, "AUC of the current scores"),
            ...(data.trained
              ? [buildRow(data.trained, "AUC after training, cross-validated")]
              : []),
          ]} />
        </div>
        <small>AUC is the chance that a yes scores above a no: 0.5 is guessing, and 1 is perfect. ${data.training_note}</small>
        ${data.trained && html`<div class="row"><button type="button" onClick=${ignoreDoubleClick(train)}>Train and use it</button></div>`}
        <${Status} of=${training} label="Training" />
        <details><summary>Largest disagreements</summary><${Excerpts} excerpts=${data.disagreements} category=${category} emptyText="None." /></details>
        <${Command} command=${data.command}>${server.lexicon}<//>`
    }
    ${
      result.ambiguity?.option === "cluster"
        ? html`<${Choices} ambiguity=${result.ambiguity} onChoose=${setCluster} />`
        : html`<${Status} of=${result} label="Measuring" />`
    }
  <//>`;
}
