// Draws comments at random from agents' commits. The output holds their text, so it is never committed.
import { findAddedComments } from "../../index.js";
import { agentCommits, git, repositories, writeJsonLines } from "./clones.js";
import { shuffled } from "./random.js";

const RECENT_FROM = "2026-04-01";
const PER_PERIOD = 3800;
const MAX_PER_REPOSITORY_AND_PERIOD = 150;
const MAX_PER_COMMIT = 8;
const MAX_FILES_PER_COMMIT = 6;
const NOT_CODE = /\.(md|mdx|txt|json|lock|snap|svg|png|jpg|gif|xlf|resx)$/;
const NO_BLOB = /^0+$/;

/**
 * @typedef {import("./clones.js").Commit} Commit
 * @typedef {Commit & { repo: string, path: string, line: number, endLine: number, body: string }} Drawn
 */

/** @param {Drawn} comment */
const nameOf = (comment) => `${comment.revision}:${comment.path}:${comment.line}`;

/** @param {string} clones @param {string} repo @param {string} revision */
function changedFiles(clones, repo, revision) {
  const listing = git(clones, repo, ["diff-tree", "-r", "-M", "--no-commit-id", "--diff-filter=AMR", revision]);
  const files = [];
  for (const line of listing.split("\n").filter(Boolean)) {
    const [, mode, before, after] = line.split(/\s/);
    const path = line.slice(line.lastIndexOf("\t") + 1);
    const isQuoted = path.startsWith('"');
    if (mode.startsWith("100") && !isQuoted && !NOT_CODE.test(path)) files.push({ path, before, after });
  }
  return files;
}

/** @param {string} clones @param {string} repo @param {Commit} commit @returns {Drawn[]} */
function addedComments(clones, repo, commit) {
  /** @param {string} blob */
  const read = (blob) => (NO_BLOB.test(blob) ? "" : git(clones, repo, ["cat-file", "blob", blob]));
  const files = shuffled(changedFiles(clones, repo, commit.revision), (file) => commit.revision + file.path);
  const comments = [];
  for (const { path, before, after } of files.slice(0, MAX_FILES_PER_COMMIT)) {
    for (const comment of findAddedComments({ path, before: read(before), after: read(after) })) {
      if (comment.protected || comment.earlier !== undefined) continue;
      comments.push({ repo, ...commit, path, line: comment.line, endLine: comment.endLine, body: comment.body });
    }
  }
  return comments;
}

/** No wording is drawn twice. @param {string} clones @param {string} repo @param {Commit[]} commits */
function drawFromCommits(clones, repo, commits) {
  /** @type {Map<string, Drawn>} */
  const byBody = new Map();
  for (const commit of shuffled(commits, ({ revision }) => revision)) {
    if (byBody.size >= MAX_PER_REPOSITORY_AND_PERIOD) break;
    try {
      const comments = shuffled(addedComments(clones, repo, commit), nameOf);
      for (const comment of comments.slice(0, MAX_PER_COMMIT)) byBody.set(comment.body, comment);
    } catch (error) {
      console.error(`skipped ${repo} ${commit.revision}: ${error}`);
    }
  }
  return [...byBody.values()];
}

/** Takes one from each repository in turn, so that none outweighs the others. @param {Drawn[][]} byRepository */
function takeEvenly(byRepository) {
  const taken = [];
  for (let turn = 0; turn < MAX_PER_REPOSITORY_AND_PERIOD; turn++) {
    for (const comments of byRepository) {
      if (turn < comments.length) taken.push(comments[turn]);
    }
  }
  return taken.slice(0, PER_PERIOD);
}

const [clones, output] = process.argv.slice(2);
if (!output) {
  console.error("usage: draw.js <clones> <drawn.jsonl>");
  process.exit(2);
}
const earlier = [];
const recent = [];
for (const repository of repositories) {
  const commits = agentCommits(clones, repository);
  const earlierCommits = commits.filter(({ date }) => date < RECENT_FROM);
  const recentCommits = commits.filter(({ date }) => date >= RECENT_FROM);
  earlier.push(drawFromCommits(clones, repository.repo, earlierCommits));
  recent.push(drawFromCommits(clones, repository.repo, recentCommits));
  console.error(`${repository.repo}: ${earlier.at(-1)?.length} earlier, ${recent.at(-1)?.length} recent`);
}
writeJsonLines(output, shuffled([...takeEvenly(earlier), ...takeEvenly(recent)], nameOf));
