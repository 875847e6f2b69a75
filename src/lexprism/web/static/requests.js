// Hooks that tie requests to components, so that a response is shown only with its own inputs.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiError, Operation } from "./api.js";

/**
 * @typedef {object} RequestStatus
 * @property {boolean} isLoading
 * @property {Partial<Api.TaskProgress>} [task]
 * @property {string} [error]
 * @property {Api.Ambiguity | null} [ambiguity]
 * @property {string[]} [notices]
 * @property {() => void} cancel
 * @property {() => void} [retry]
 */

/** @param {unknown} error */
function describeError(error) {
  if (error instanceof ApiError) return { error: error.message, ambiguity: error.ambiguity };
  reportError(error);
  return { error: String(error) };
}

/**
 * Load data whenever `inputs` change; null loads nothing. Data of other inputs is not returned.
 * @template T
 * @param {unknown[] | null} inputs Everything that the result depends on.
 * @param {(operation: Operation) => Promise<T>} load
 * @param {{group?: unknown, keepJob?: boolean}} options While `group` stays the same, the previous
 *   data is returned until the new data arrives. With `keepJob`, only `cancel` stops the job.
 * @returns {RequestStatus & {data: T | undefined}}
 */
export function useRequest(inputs, load, { group, keepJob = false } = {}) {
  const [attempt, setAttempt] = useState(0);
  const key = inputs && JSON.stringify([inputs, attempt]);
  const groupKey = JSON.stringify(group) ?? key;
  /** @type {{key?: string | null, groupKey?: string | null, data?: T} & Partial<RequestStatus>} */
  const initialOutcome = {};
  const [outcome, setOutcome] = useState(initialOutcome);
  const [progress, setProgress] = useState({
    key,
    task: /** @type {RequestStatus["task"]} */ (undefined),
  });
  const current = useRef({ operation: new Operation(() => {}), settled: Promise.resolve() });

  useLayoutEffect(() => {
    if (key === null) return setOutcome({});
    const operation = new Operation((task) => setProgress({ key, task }));
    // One request is in flight at a time, so fast typing skips the intermediate texts.
    const settled = current.current.settled.then(async () => {
      if (operation.isAborted) return;
      const result = await load(operation).then((data) => ({ data }), describeError);
      if (!operation.isAborted)
        setOutcome({ key, groupKey, notices: operation.notices, ...result });
    });
    current.current = { operation, settled };
    return () => operation.abort(!keepJob);
  }, [key]);

  const isCurrent = key !== null && outcome.key === key;
  return {
    ...(isCurrent ? outcome : {}),
    data: key !== null && outcome.groupKey === groupKey ? outcome.data : undefined,
    isLoading: key !== null && !isCurrent,
    task: progress.key === key ? progress.task : undefined,
    retry: () => setAttempt(attempt + 1),
    cancel() {
      current.current.operation.abort(true);
      setOutcome({ key, groupKey, error: "Cancelled." });
    },
  };
}

/**
 * Run actions on demand. Unmounting the component does not stop them.
 * @returns {RequestStatus & {run: (action: (operation: Operation) => Promise<unknown>) => Promise<void>}}
 */
export function useAction() {
  const [status, setStatus] = useState(
    /** @type {Omit<RequestStatus, "cancel">} */ ({ isLoading: false }),
  );
  const current = useRef(new Operation(() => {}));
  return {
    ...status,
    async run(action) {
      const operation = new Operation((task) => setStatus({ isLoading: true, task }));
      current.current = operation;
      setStatus({ isLoading: true });
      const result = await action(operation).then(() => ({}), describeError);
      if (current.current !== operation || operation.isAborted) return;
      setStatus({ isLoading: false, notices: operation.notices, ...result });
    },
    cancel() {
      current.current.abort(true);
      setStatus({ isLoading: false });
    },
  };
}

/**
 * Call the latest `listener` for each event, while the component is mounted.
 * @param {EventTarget} target @param {string} type @param {(event: any) => void} listener
 */
export function useEventListener(target, type, listener) {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const handleEvent = (event) => latest.current(event);
    target.addEventListener(type, handleEvent);
    return () => target.removeEventListener(type, handleEvent);
  }, [target, type]);
}
