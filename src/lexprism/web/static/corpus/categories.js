// One category's distribution, with its highest and lowest texts.

import { request } from "../api.js";
import { Card } from "../components/controls.js";
import { CategoryList } from "../components/navigation.js";
import { Excerpts } from "../components/results.js";
import { Status } from "../components/status.js";
import { formatCount, formatDecimal } from "../format.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";
import { useAppState, useCategory } from "../state.js";

/** @param {Api.ScoresResponse} scores */
export function sortByMean(scores) {
  return scores.means.toSorted((first, second) => second[1] - first[1]);
}

/**
 * @param {Api.ScoresResponse | null | undefined} scores @param {string} category
 * @returns {ReturnType<typeof useRequest<Api.DistributionResponse>>}
 */
export function useDistribution(scores, category) {
  const { scope } = useAppState();
  const scoresId = scores?.provenance.scores_id;
  return useRequest(
    scores?.means.some(([name]) => name === category) ? [scoresId, category] : null,
    () => request("GET", "corpus/distribution", { query: { ...scope, category, chart: false } }),
    { group: scoresId },
  );
}

/** @param {{scores: Api.ScoresResponse}} props */
export function CategoriesView({ scores }) {
  const means = sortByMean(scores);
  const [category, setCategory] = useCategory(means.map(([name]) => name));
  const result = useDistribution(scores, category);
  const { data } = result;
  const summary =
    data && `mean ${formatDecimal(data.mean)}, standard deviation ${formatDecimal(data.deviation)}`;
  return html`<div class="split narrow">
    <${Card} class="sidebar" title=${html`Categories <small>by mean score</small>`}>
      <${CategoryList} items=${means.map(([name, mean]) => [name, formatDecimal(mean)])} value=${category} onChange=${setCategory} />
    <//>
    <${Card} aria-label="Distribution" aria-busy=${result.isLoading} title=${html`${data?.category ?? category} <small>${summary}</small>`}>
      <${Status} of=${result} />
      ${
        data &&
        html`<${Histogram} distribution=${data} />
          <small>${data.scale}</small>
          <div class="columns">
            <div><h3>Highest</h3><${Excerpts} excerpts=${data.highest} category=${data.category} emptyText="No text has a match." /></div>
            <div><h3>Lowest</h3><${Excerpts} excerpts=${data.lowest} category=${data.category} emptyText="No text has a score." /></div>
          </div>`
      }
    <//>
  </div>`;
}

/** @param {{distribution: Api.DistributionResponse}} props */
function Histogram({ distribution: { category, edges, counts } }) {
  const maximum = Math.max(1, ...counts);
  const [minimumEdge = 0, maximumEdge = 1] = [edges[0], edges.at(-1)];
  const describeBin = (count, index) =>
    `${formatCount(count, "text")} from ${formatDecimal(edges[index])} to ${formatDecimal(edges[index + 1])}`;
  return html`<figure class="histogram" role="img" aria-label="Histogram of ${category}: ${counts.map(describeBin).join("; ")}">
    <small>${formatCount(maximum, "text")}</small>
    <div class="bins">
      ${counts.map((count, index) => html`<span title=${describeBin(count, index)} style=${{ height: count ? `max(2px, ${(100 * count) / maximum}%)` : 0 }} />`)}
    </div>
    <div class="row spread">
      ${[0, 0.25, 0.5, 0.75, 1].map((share) => html`<small>${formatDecimal(minimumEdge + share * (maximumEdge - minimumEdge))}</small>`)}
    </div>
  </figure>`;
}
