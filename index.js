import { loadAddon } from "./native.js";

/** @type {typeof import("./index.d.ts").findAddedComments} */
export const findAddedComments = (input) => loadAddon().findAddedComments(input);

/** @type {typeof import("./index.d.ts").applyVerdicts} */
export const applyVerdicts = (change, verdicts) => loadAddon().applyVerdicts(change, verdicts);

/** @type {typeof import("./index.d.ts").rewritePatch} */
export const rewritePatch = (patch, verdicts) => loadAddon().rewritePatch(patch, verdicts);

/** @type {typeof import("./index.d.ts").skipReason} */
export const skipReason = (input) => loadAddon().skipReason(input) ?? undefined;

/** @type {typeof import("./index.d.ts").judgeBranch} */
export const judgeBranch = async (options, judge) => {
  // A caller's answer may hold what Node-API cannot carry, such as the functions on an SDK's response.
  const ask =
    judge && (async (/** @type {any} */ request) => JSON.parse(JSON.stringify((await judge(request)) ?? null)));
  return loadAddon().judgeBranch(options, ask);
};
