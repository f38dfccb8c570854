import fs from "node:fs";
import path from "node:path";
import { load } from "js-yaml";
import { checkout } from "./scratch.js";

export const action = load(fs.readFileSync(path.join(checkout, "action.yml"), "utf8"));

/**
 * Runs the shell steps of action.yml as GitHub would, and gives the result of the last that ran.
 * With `cached`, that command is what the cache restores.
 */
export async function runAction(project, given, env = {}, { cached, before = "", head = "" } = {}) {
  const withDefault = ([name, input]) => [name, given[name] ?? input.default ?? ""];
  const inputs = Object.fromEntries(Object.entries(action.inputs).map(withDefault));
  const steps = { cache: { outputs: { hit: String(Boolean(cached)) } } };
  const event = { before, repository: { default_branch: "main" }, pull_request: { head: { sha: head } } };
  const evaluate = (expression) => {
    const source = expression.slice("${{".length, -"}}".length).replace("cache-hit", "hit");
    return new Function("inputs", "steps", "github", `return ${source}`)(inputs, steps, { event });
  };
  if (cached) {
    const bin = path.join(project.tmp, "comment-judge/bin");
    fs.rmSync(bin, { recursive: true, force: true });
    fs.mkdirSync(bin, { recursive: true });
    fs.symlinkSync(cached, path.join(bin, "comment-judge"));
  }
  const runner = { GITHUB_ACTION_PATH: checkout, RUNNER_TEMP: project.tmp, GITHUB_OUTPUT: `${project.tmp}/output` };
  let result;
  for (const step of action.runs.steps.filter((step) => step.run && (!step.if || evaluate(step.if)))) {
    const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, evaluate(value)]));
    result = await project.start("bash", ["-eo", "pipefail", "-c", step.run], { env: { ...runner, ...env, ...own } });
    if (result.status !== 0) break;
  }
  return result;
}
