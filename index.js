import { loadAddon } from "./native.js";

/** @type {typeof import("./index.d.ts").findAddedComments} */
export const findAddedComments = (input) => JSON.parse(loadAddon().findAddedComments(input));

/** @type {typeof import("./index.d.ts").applyVerdicts} */
export const applyVerdicts = (change, verdicts) => JSON.parse(loadAddon().applyVerdicts(change, verdicts));

/** @type {typeof import("./index.d.ts").rewritePatch} */
export const rewritePatch = (patch, verdicts) => JSON.parse(loadAddon().rewritePatch(patch, verdicts));

/** @type {typeof import("./index.d.ts").skipReason} */
export const skipReason = (input) => loadAddon().skipReason(input) ?? undefined;

/** @type {typeof import("./index.d.ts").judgeBranch} */
export const judgeBranch = async (options, judge) => {
  const ask = judge && (async (/** @type {any} */ request) => JSON.stringify((await judge(request)) ?? null));
  return JSON.parse(await loadAddon().judgeBranch(options, ask));
};
