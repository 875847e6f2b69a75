// Formatting of numbers and names, and parsing of typed lists.

const MISSING = "–";

export const METHOD_LABELS = {
  contrast: "Meaning in context",
  cosine: "Cosine similarity (SenteCon)",
  count: "Word counts",
  soft: "Word counts with near matches",
};

/** @param {number | null | undefined} value */
export function formatDecimal(value, { signed = false } = {}) {
  if (value === null || value === undefined) return MISSING;
  const signDisplay = signed ? "exceptZero" : "negative";
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return value.toLocaleString("en", { ...digits, signDisplay }).replace("-", "−");
}

/** @param {number | null | undefined} share */
export function formatPercent(share) {
  return share === null || share === undefined ? MISSING : `${Math.round(share * 100)}%`;
}

/** @param {number | null} value */
export function formatInteger(value) {
  return value?.toLocaleString("en") ?? MISSING;
}

/** @param {number} count @param {string} singular */
export function formatCount(count, singular, plural = `${singular}s`) {
  return `${formatInteger(count)} ${count === 1 ? singular : plural}`;
}

/** Return a model's name without its owner or directory. @param {string} model */
export function formatModel(model) {
  return model.split(/[/\\]/).findLast(Boolean) ?? model;
}

/** Return a name that can wrap after its underscores. @param {string} name */
export function splitAtUnderscores(name) {
  return name.split(/(?<=_)/);
}

/** Split at line breaks, tabs, commas and semicolons, but not within “;)”. @param {string} text */
export function parseTerms(text) {
  return trimItems(text.split(/[\n\r\t,，、]|(?<=[\p{L}\p{N}*])\s*;(?![-)(])|;(?=\s)/u));
}

/** @param {string} text */
export function parseLines(text) {
  return trimItems(text.split("\n"));
}

/** @param {string[]} items */
function trimItems(items) {
  return items.map((item) => item.trim()).filter(Boolean);
}
