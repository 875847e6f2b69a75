// The scores of the corpus on screen under this window's selection, shared by all tabs.

import { createContext } from "preact";
import { useContext, useEffect } from "preact/hooks";
import { request } from "../api.js";
import { Card } from "../components/controls.js";
import { Status } from "../components/status.js";
import { formatCount } from "../format.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";
import { useAppState, useCorpusState } from "../state.js";

/** @typedef {ReturnType<typeof useRequest<Api.ScoresResponse | null>> & {start: () => void}} Scores */

const ScoresContext = createContext(/** @type {Scores | null} */ (null));

/** @param {{children: import("../html.js").Children}} props */
export function ScoresProvider({ children }) {
  const { server, scope, view, select } = useAppState();
  const [requestedId, setRequestedId] = useCorpusState("requestedScores", "");
  const [, setScoredSelection] = useCorpusState("scoredSelection", {});
  const { scores, jobs } = server;
  const isRequested = scores && (scores.current || scores.id === requestedId);
  // Encoding that began under other settings may provide the embeddings for these.
  const otherJobId = scores && !isRequested ? jobs.score : undefined;
  const result = useRequest(
    isRequested || otherJobId ? [scores?.id, otherJobId] : null,
    async (operation) => {
      const data = otherJobId
        ? await operation.waitForJob(await request("GET", `jobs/${otherJobId}`)).then(
            () => null,
            () => null,
          )
        : await operation.runJob("corpus/score", scope);
      if (!scores?.current) await select();
      return data;
    },
    { keepJob: true },
  );
  useEffect(() => {
    if (result.data) setScoredSelection(view.selection);
  }, [result.data]);
  /** @type {Scores} */
  const value = {
    ...result,
    start() {
      setRequestedId(scores?.id);
      result.retry?.();
    },
    cancel() {
      result.cancel();
      setRequestedId(undefined);
    },
  };
  return html`<${ScoresContext.Provider} value=${value}>${children}<//>`;
}

export function useScores() {
  return /** @type {Scores} */ (useContext(ScoresContext));
}

/** The button that starts scoring, or its progress. */
export function ScorePrompt() {
  const { server, view, select } = useAppState();
  const scores = useScores();
  const [scoredSelection] = useCorpusState("scoredSelection", null);
  if (scores.isLoading) return html`<${Status} of=${scores} label="Scoring" />`;
  const canRevert =
    scoredSelection && JSON.stringify(scoredSelection) !== JSON.stringify(view.selection);
  return html`<${Status} of=${{ ...scores, retry: undefined }} />
    ${scores.error?.includes(" --") && html`<small>On this page, such options are under Change, above, and under Reading options.</small>`}
    <div class="row">
      <button type="button" class="primary" onClick=${scores.start}>Score ${formatCount(server.file?.text_count ?? 0, "text")}</button>
      ${canRevert && html`<button type="button" onClick=${() => select(scoredSelection)}>Go back to the settings already scored</button>`}
    </div>`;
}

/**
 * Renders `children` once there are scores, and until then the step that is missing.
 * @param {{title: string, description: string, children: import("../html.js").Children}} props
 */
export function RequireScores({ title, description, children }) {
  const { server, updateView } = useAppState();
  const scores = useScores();
  if (scores.data) return children;
  if (scores.isLoading) return html`<${Card} class="pending"><${ScorePrompt} /><//>`;
  return html`<${Card} class="empty">
    <h2>${title}</h2>
    <p class="muted">${description}</p>
    ${
      server.scores
        ? html`<${ScorePrompt} />`
        : html`<button type="button" class="primary" onClick=${() => updateView({ tab: "Corpus" })}>Open a file</button>`
    }
  <//>`;
}
