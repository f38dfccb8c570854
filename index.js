import { loadAddon } from "./native.js";

/** @type {typeof import("./index.d.ts").findAddedComments} */
export const findAddedComments = (input) =>
  "patch" in input ? loadAddon().commentsInPatch(input) : loadAddon().commentsInChange(input);

/** @type {typeof import("./index.d.ts").applyVerdicts} */
export const applyVerdicts = (change, verdicts) => loadAddon().applyVerdicts(change, verdicts);

/** @type {typeof import("./index.d.ts").rewritePatch} */
export const rewritePatch = (patch, verdicts) => loadAddon().rewritePatch(patch, verdicts);

/** @type {typeof import("./index.d.ts").skipReason} */
export const skipReason = (input) =>
  ("patch" in input ? loadAddon().whyPatchFails(input) : loadAddon().whySkipped(input)) ?? undefined;

/** @type {typeof import("./index.d.ts").judgeBranch} */
export const judgeBranch = async ({ cwd, base, paths, staged, ...settings }, judge) => {
  // A report's `base` can be null, which Node-API does not take for a field that is left out.
  const scope = { cwd, base: base ?? undefined, paths: paths ?? undefined, staged: staged ?? undefined };
  // A caller's answer may hold what Node-API cannot carry, such as the functions on an SDK's response.
  return loadAddon().judgeBranch(
    scope,
    settings,
    judge && (async (request) => JSON.parse(JSON.stringify((await judge(request)) ?? null))),
  );
};
