// Descriptives and topics of the scored corpus.

import { useState } from "preact/hooks";
import { request } from "../api.js";
import { Card, Form, ignoreDoubleClick, Select, TextField } from "../components/controls.js";
import { Excerpts, Provenance, ResultDownloads, ServerView } from "../components/results.js";
import { Choices, Notes, Status } from "../components/status.js";
import { formatPercent } from "../format.js";
import { html } from "../html.js";
import { useAction, useRequest } from "../requests.js";
import { useAppState, useCorpusState } from "../state.js";

const MAX_LISTED_TERMS = 12;
const MAX_EXCERPTS = 2;

export function DescriptivesView() {
  const { server, scope } = useAppState();
  const file = /** @type {Api.CorpusSummary} */ (server.file);
  const [body, setBody] = useCorpusState(
    "descriptives",
    /** @type {Partial<Api.DescribeRequest>} */ ({}),
  );
  /** @type {ReturnType<typeof useRequest<Api.DescriptionResponse>>} */
  const result = useRequest([server.scores?.id, body], (operation) =>
    operation.runJob("findings/describe", scope, body),
  );
  const { data, ambiguity } = result;
  const columns = file.columns.filter((name) => name !== file.text_column);
  return html`<${Card} aria-label="Descriptives">
    <div class="row spread selection">
      <${Select} label="Group by" value=${body.group_by ?? ""} options=${[["", "Nothing"], ...columns]}
        onChange=${(name) => setBody({ ...body, group_by: name || null })} />
      ${data && html`<${ResultDownloads} result=${data} />`}
    </div>
    ${
      ambiguity?.option === "cluster"
        ? html`<${Choices} ambiguity=${ambiguity} onChoose=${(cluster) => setBody({ ...body, cluster })} />`
        : html`<${Status} of=${result} label="Describing" />`
    }
    ${data && html`<${Provenance} of=${data.provenance} /><${ServerView} markup=${data.html} />`}
  <//>`;
}

export function TopicsView() {
  const { server, scope, select } = useAppState();
  const [submitted, setSubmitted] = useCorpusState("topics", {
    model: "",
    count: /** @type {number | null} */ (null),
  });
  const [count, setCount] = useState(String(submitted.count ?? ""));
  const action = useAction();
  /** @type {ReturnType<typeof useRequest<Api.TopicsResponse>>} */
  const result = useRequest(
    submitted.model === scope.model ? [server.scores?.id, submitted] : null,
    (operation) => operation.runJob("findings/discover", scope, { count: submitted.count }),
    { keepJob: true },
  );
  const { data } = result;
  const createLexicon = () =>
    action.run(async () => {
      const { name } = await request("POST", "lexicon/from-topics", {
        query: scope,
        body: { result: data?.id },
      });
      await select({ lexicon: [name] }, { tab: "Lexicon" });
    });
  return html`<${Card} title="Topics" actions=${
    data &&
    html`<button type="button" onClick=${ignoreDoubleClick(createLexicon)}>Edit as a lexicon</button><${ResultDownloads} result=${data} />`
  }>
      <p class="muted">Group the texts by meaning, without a lexicon, and name each group by its typical words.</p>
      <${Form} class="row end" onSubmit=${() => setSubmitted({ model: server.model, count: Number(count) || null })}>
        <${TextField} label="Number of topics" type="number" placeholder="Automatic" value=${count} onChange=${setCount} />
        <button class=${data ? "" : "primary"}>Find topics</button>
      <//>
      <${Status} of=${result} label="Finding topics" /><${Status} of=${action} />
      ${data && html`<${Notes} notes=${data.notes} /><${Provenance} of=${data.provenance} />`}
    <//>
    <div class="columns equal">
      ${data?.topics.map(
        ({ name, share, terms, excerpts }) => html`<${Card} key=${name} class="topic"
          title=${html`${name} <small>${formatPercent(share)} of the texts</small>`}>
          <p class="muted">${terms.slice(0, MAX_LISTED_TERMS).join(", ")}</p>
          <${Excerpts} excerpts=${excerpts.slice(0, MAX_EXCERPTS)} />
        <//>`,
      )}
    </div>`;
}
