import { execFile } from "node:child_process";
import http from "node:http";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { git, readJsonLines } from "../corpus/clones.js";
import { printTable } from "./measure.js";
import { env, hookEvent, ours, repository, write } from "./workplace.js";

const MODEL_MS = 3000;
const COMMITS = 30;
const MAX_FILES_OF_COMMIT = 8;

/** @typedef {{ path: string, before: string | undefined, after: string }[]} Turn */

/**
 * Agents' commits, evenly spaced over those of the held-out repositories. Each is one turn, with one edit a file.
 * @param {string} clones
 * @returns {Turn[]}
 */
function turnsFrom(clones) {
  const labelled = readJsonLines(new URL("../corpus/held-out.jsonl", import.meta.url));
  const commits = [...new Map(labelled.map(({ repo, revision }) => [revision, repo]))];
  const chosen = Array.from({ length: COMMITS }, (_, n) => commits[Math.floor((n * commits.length) / COMMITS)]);
  return chosen.map(([revision, repo]) => {
    const listing = git(clones, repo, [
      "diff-tree",
      "-r",
      "-z",
      "--name-status",
      "--diff-filter=AM",
      `${revision}^`,
      revision,
    ]);
    const files = [...listing.matchAll(/([AM])\0([^\0]+)\0/g)].slice(0, MAX_FILES_OF_COMMIT);
    return files.map(([, status, file]) => ({
      path: file,
      before: status === "M" ? git(clones, repo, ["show", `${revision}^:${file}`]) : undefined,
      after: git(clones, repo, ["show", `${revision}:${file}`]),
    }));
  });
}

/** @returns {Promise<{ server: http.Server, url: string, seen: { calls: number, comments: number } }>} */
async function slowModel() {
  const seen = { calls: 0, comments: 0 };
  const server = http.createServer(async (request, response) => {
    const { messages } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    /** @type {{ id: string }[]} */
    const comments = JSON.parse(messages.at(-1).content).comments;
    seen.calls++;
    seen.comments += comments.length;
    await pause(MODEL_MS);
    const content = JSON.stringify({ verdicts: comments.map(({ id }) => ({ id, action: "keep" })) });
    response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${port}/v1`, seen };
}

/**
 * @param {{ cwd: string, edits: Turn }[]} turns
 * @param {NodeJS.ProcessEnv} settings
 * @returns {Promise<(string | number)[]>} the wait in edits, the wait at turns' ends, calls, and comments sent
 */
async function replay(turns, settings) {
  const { server, url, seen } = await slowModel();
  const model = { COMMENT_JUDGE_BACKEND: "openai", COMMENT_JUDGE_ENDPOINT: url, COMMENT_JUDGE_CACHE: "false" };
  /** @type {(cwd: string, input: string) => Promise<number>} */
  const timeHook = (cwd, input) =>
    new Promise((resolve, reject) => {
      const [started, options] = [
        performance.now(),
        { cwd, env: { ...env, ...model, ...settings }, maxBuffer: 1 << 26 },
      ];
      const hook = execFile(ours, ["hook", "claude"], options, (error) =>
        error ? reject(error) : resolve(performance.now() - started),
      );
      hook.stdin?.end(input);
    });
  let [inEdits, atEnds] = [0, 0];
  for (const { cwd, edits } of turns) {
    for (const edit of edits) {
      const input = { file_path: path.join(cwd, edit.path), content: edit.after };
      inEdits += await timeHook(cwd, hookEvent(cwd, "Write", input));
      write(cwd, [[edit.path, edit.after]]);
      inEdits += await timeHook(cwd, hookEvent(cwd, "Write", input, "PostToolUse"));
    }
    atEnds += await timeHook(cwd, hookEvent(cwd, "", {}, "Stop"));
  }
  server.close();
  return [`${(inEdits / 1000).toFixed(1)} s`, `${(atEnds / 1000).toFixed(1)} s`, seen.calls, seen.comments];
}

/**
 * @param {string} clones holds a git directory `owner+name/repo` for each held-out repository
 * @returns {Promise<void>}
 */
export async function waiting(clones) {
  const turns = turnsFrom(clones);
  /** @type {(edits: Turn) => { cwd: string, edits: Turn }} */
  const prepared = (edits) => ({
    edits,
    cwd: repository(edits.flatMap(({ path, before }) => (before === undefined ? [] : [[path, before]]))),
  });
  const ways = Object.entries({
    "Every comment to the model": {},
    "`triage`": { COMMENT_JUDGE_TRIAGE: "true" },
    '`when = "turn"`': { COMMENT_JUDGE_WHEN: "turn" },
    Both: { COMMENT_JUDGE_TRIAGE: "true", COMMENT_JUDGE_WHEN: "turn" },
  }).map(([name, settings]) => ({ name, settings, projects: turns.map(prepared) }));
  const rows = await Promise.all(ways.map(async (way) => [way.name, ...(await replay(way.projects, way.settings))]));
  const title = `${turns.length} turns, ${turns.flat().length} edits`;
  printTable([[title, "Wait in edits", "Wait at turns' ends", "Model calls", "Comments sent"], ...rows]);
}
