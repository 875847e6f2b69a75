// JSX-like templates without a build step. Interpolated strings are always rendered as text.

import htm from "htm";
import { h } from "preact";

/** @typedef {import("preact").ComponentChildren} Children */

export const html = htm.bind(h);
