// HTTP requests to the JSON API, and polling of its jobs.

/**
 * @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query
 * @typedef {{query?: Query, body?: unknown, keepalive?: boolean}} RequestOptions
 */

/** A failure that the server reported. */
export class ApiError extends Error {
  /** @param {string} message @param {Api.Ambiguity | null} ambiguity */
  constructor(message, ambiguity = null) {
    super(message);
    this.ambiguity = ambiguity;
  }
}

/** @param {string} method @param {string} path @param {RequestOptions} options */
async function send(method, path, { query = {}, body, keepalive }) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value ?? []].flat()) parameters.append(name, String(item));
  }
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`api/${path}?${parameters}`, {
    method,
    keepalive,
    headers: isJson ? { "Content-Type": "application/json" } : {},
    body: isJson ? JSON.stringify(body, replaceLoneSurrogates) : body,
  }).catch(() => {
    throw new ApiError("The explorer is not running. Start it again with “lexprism serve”.");
  });
  if (response.ok) return response;
  const isJsonError = response.headers.get("Content-Type") === "application/json";
  throw new ApiError(isJsonError ? (await response.json()).error : await response.text());
}

/** @param {string} _key @param {unknown} value */
function replaceLoneSurrogates(_key, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/**
 * Return the JSON response. A Blob `body` is sent as it is, and any other as JSON.
 * @param {string} method @param {string} path @param {RequestOptions} options
 */
export async function request(method, path, options = {}) {
  const response = await send(method, path, options);
  return response.status === 204 ? null : response.json();
}

/**
 * Save a response as a file, and return the server's notices about it.
 * @param {string} path @param {Query} query @returns {Promise<string[]>}
 */
export async function downloadFile(path, query) {
  const response = await send("GET", path, { query });
  const link = document.createElement("a");
  const encodedName = response.headers.get("Content-Disposition")?.split("''")[1] ?? "";
  link.download = decodeURIComponent(encodedName);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return JSON.parse(response.headers.get("X-Notices") ?? "[]");
}

/** The requests of one user action, which report progress and are aborted together. */
export class Operation {
  isAborted = false;
  /** @type {string[]} */
  notices = [];
  #cancelsJob = false;
  #onProgress;

  /** @param {(task: Partial<Api.TaskProgress> | undefined) => void} onProgress */
  constructor(onProgress) {
    this.#onProgress = onProgress;
  }

  /** Stop polling. With `cancelJob`, the server also stops the job. @param {boolean} cancelJob */
  abort(cancelJob) {
    this.isAborted = true;
    this.#cancelsJob ||= cancelJob;
  }

  /** Report progress, or throw if aborted. @param {Partial<Api.TaskProgress> | undefined} task */
  report(task) {
    if (this.isAborted) throw new ApiError("Cancelled.");
    this.#onProgress(task);
  }

  /** Start a job and return its result. @param {string} path @param {Query} query */
  async runJob(path, query, /** @type {unknown} */ body = {}) {
    return this.waitForJob(await request("POST", path, { query, body }));
  }

  /** Poll until the job ends, and return its result. @param {Api.JobResponse} initialJob */
  async waitForJob(initialJob) {
    let job = initialJob;
    while (job.state === "running") {
      if (this.#cancelsJob) await request("DELETE", `jobs/${job.id}`);
      this.report(job.tasks.findLast((task) => task.total) ?? job.tasks.at(-1));
      job = await request("GET", `jobs/${job.id}`);
    }
    if (job.state !== "done") throw new ApiError(job.error ?? "Cancelled.", job.ambiguity);
    this.notices.push(...job.notices);
    return job.result;
  }
}
