// The scored rows, sorted, searched and paged on the server.

import { request } from "../api.js";
import { Card, Select } from "../components/controls.js";
import { FocusGroup } from "../components/navigation.js";
import { useRowOpener } from "../components/results.js";
import { Status } from "../components/status.js";
import { formatDecimal, formatInteger } from "../format.js";
import { html } from "../html.js";
import { useRequest } from "../requests.js";
import { useAppState, useCategory, useCorpusState } from "../state.js";
import { sortByMean } from "./categories.js";

const PAGE_SIZE = 25;
const MAX_STRONGEST = 3;
const MAX_COLUMNS = 60;

/** @param {{name: string}} props */
export function ColumnName({ name }) {
  return html`<span title=${name}>${name}</span>`;
}

/** Categories that tie with the last one listed are counted, not dropped. @param {[string, number][]} strongest */
function formatStrongest(strongest) {
  const names = strongest.slice(0, MAX_STRONGEST).map(([name]) => name);
  const tieCount = strongest.length - names.length;
  return `${names.join(", ")}${tieCount ? ` and ${tieCount} tied` : ""}`;
}

/** @param {{scores: Api.ScoresResponse}} props */
export function TableView({ scores }) {
  const { scope } = useAppState();
  const names = scores.means.map(([name]) => name);
  const [category, setCategory] = useCategory(names, sortByMean(scores)[0]?.[0]);
  const [table, setTable] = useCorpusState("table", {
    search: "",
    sort: "",
    descending: false,
    offset: 0,
  });
  const openRow = useRowOpener();
  const scoresId = scores.provenance.scores_id;
  // A sort column can disappear or be renamed when the lexicon changes.
  const sort = [category, "word_count", ...scores.columns].includes(table.sort) ? table.sort : null;
  const query = {
    ...scope,
    ...table,
    sort,
    descending: Boolean(sort) && table.descending,
    category,
    limit: PAGE_SIZE,
  };
  /** @type {ReturnType<typeof useRequest<Api.RowsResponse>>} */
  const result = useRequest([scoresId, query], () => request("GET", "corpus/rows", { query }), {
    group: [scoresId, category],
  });
  const { columns = [], rows = [], total = 0, text_index: textIndex = null } = result.data ?? {};
  const otherIndexes = [...columns.keys()]
    .filter((index) => index !== textIndex)
    .slice(0, MAX_COLUMNS);
  const goToOffset = (offset) => setTable({ ...table, offset });

  function renderHeader(name, className = "", label = name) {
    const direction = table.descending ? "descending" : "ascending";
    const descending = sort === name ? !table.descending : className === "number";
    return html`<th class=${className} aria-sort=${sort === name ? direction : undefined}>
      <button type="button" onClick=${() => setTable({ ...table, sort: name, descending, offset: 0 })}><${ColumnName} name=${label} /></button>
    </th>`;
  }

  /** @param {Api.ScoredRow} row */
  const renderRow = (
    row,
  ) => html`<tr key=${row.row} data-item onClick=${() => textIndex !== null && openRow(row.row, category)}>
    <td class="number muted">${formatInteger(row.input_row)}</td>
    ${textIndex !== null && html`<td class="text"><span dir="auto">${row.cells[textIndex]}</span></td>`}
    <td class="number"><b>${formatDecimal(row.scores[0])}</b></td>
    <td class="wide" title=${row.strongest.map(([name]) => name).join(", ")}><span>${formatStrongest(row.strongest)}</span></td>
    <td class="number">${formatInteger(row.word_count)}</td>
    ${otherIndexes.map((index) => html`<td><span dir="auto">${row.cells[index]}</span></td>`)}
  </tr>`;

  return html`<${Card}>
    <div class="row spread selection">
      <input type="search" aria-label="Search the rows" placeholder="Search the rows" value=${table.search}
        onInput=${(event) => setTable({ ...table, search: event.target.value, offset: 0 })} />
      <${Select} label="Category" value=${category} options=${names} onChange=${setCategory} />
      <div class="row">
        <span class="muted" role="status">${
          result.data &&
          (total
            ? `${formatInteger(table.offset + 1)}–${formatInteger(Math.min(table.offset + PAGE_SIZE, total))} of ${formatInteger(total)}`
            : "No row matches")
        }</span>
        <button type="button" disabled=${table.offset === 0} onClick=${() => goToOffset(table.offset - PAGE_SIZE)}>Previous</button>
        <button type="button" disabled=${table.offset + PAGE_SIZE >= total} onClick=${() => goToOffset(table.offset + PAGE_SIZE)}>Next</button>
      </div>
    </div>
    <${Status} of=${result} />
    ${
      result.data &&
      html`<div class="table-frame">
        <table aria-label="Scores" aria-busy=${result.isLoading}>
          <thead><tr>
            <th class="number">Row</th>
            ${textIndex !== null && renderHeader(columns[textIndex], "text")}
            ${renderHeader(category, "number")}
            <th>Strongest</th>
            ${renderHeader("word_count", "number", "Words")}
            ${otherIndexes.map((index) => renderHeader(columns[index]))}
          </tr></thead>
          <${FocusGroup} tag="tbody">${rows.map(renderRow)}<//>
        </table>
      </div>`
    }
    ${columns.length > MAX_COLUMNS + 1 && html`<small>The first ${MAX_COLUMNS} columns are shown. The download has all of them.</small>`}
  <//>`;
}
