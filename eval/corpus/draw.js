// Draws comments from agents' commits. The output holds their text, so it is never committed.
import { findAddedComments } from "../../index.js";
import { agentCommits, git, readJsonLines, repositories, writeJsonLines } from "./clones.js";
import { shuffled } from "./random.js";

const SECOND_PERIOD_FROM = "2026-04-01";
const PER_PERIOD = 3800;
const RECENT_FROM = "2026-06-01";
const RECENT_HELD_OUT = 450;
const LIMITS = { perRepository: 150, perCommit: 8 };
const LIMITS_OF_SEARCH = { perRepository: 500, perCommit: 40 };
const MAX_WORDS_OF_HARD = 60;
const MAX_FILES_PER_COMMIT = 6;
const NOT_CODE = /\.(md|mdx|txt|json|lock|snap|svg|png|jpg|gif|xlf|resx)$/;
const NO_BLOB = /^0+$/;

/** The kinds of comment that a judge of words gets wrong, and how many of each to draw. */
const HARD_KINDS = [
  { count: 130, pattern: /\b(PR|review(er|ed|s)?|fix(es|ed)?|feedback)\b/i },
  { count: 190, pattern: /\b(used to|previously|no longer|formerly|originally|the old|before this|now)\b/i },
  { count: 70, pattern: /regression/i },
  { count: 80, pattern: /^(Note|NOTE)\b|\b(I|me|you|[Ll]et's|[Aa]ctually)\s/ },
  { count: 150, pattern: /^.{10,45} (and|with|including) .{3,35}$/ },
  { count: 230, pattern: /^.{10,55}( when | before | after | only | first|[,;] | [(—]).{0,40}$/ },
  { count: 230, pattern: /^.{8,55}$/ },
];

/**
 * @typedef {import("./clones.js").Commit} Commit
 * @typedef {Commit & { repo: string, path: string, line: number, endLine: number, body: string, set?: string }} Drawn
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

/**
 * No wording is drawn twice.
 * @param {string} clones @param {string} repo @param {Commit[]} commits
 * @param {{ perRepository: number, perCommit: number }} limits
 */
function drawFromCommits(clones, repo, commits, { perRepository, perCommit }) {
  /** @type {Map<string, Drawn>} */
  const byBody = new Map();
  for (const commit of shuffled(commits, ({ revision }) => revision)) {
    if (byBody.size >= perRepository) break;
    try {
      const comments = shuffled(addedComments(clones, repo, commit), nameOf);
      for (const comment of comments.slice(0, perCommit)) byBody.set(comment.body, comment);
    } catch (error) {
      console.error(`skipped ${repo} ${commit.revision}: ${error}`);
    }
  }
  console.error(`${repo}: ${byBody.size}`);
  return [...byBody.values()];
}

/** @param {string} clones @param {string[]} splits @param {(date: string) => boolean} isInPeriod */
function drawByRepository(clones, splits, isInPeriod, limits = LIMITS) {
  const chosen = repositories.filter(({ split }) => splits.includes(split));
  return chosen.map((repository) => {
    const commits = agentCommits(clones, repository).filter(({ date }) => isInPeriod(date));
    const comments = drawFromCommits(clones, repository.repo, commits, limits);
    return comments.map((comment) => ({ ...comment, set: repository.split }));
  });
}

/**
 * Takes one from each repository in turn, so that none outweighs the others.
 * @param {Drawn[][]} byRepository @param {number} count
 */
function takeEvenly(byRepository, count) {
  const taken = [];
  for (let turn = 0; turn < LIMITS.perRepository; turn++) {
    for (const comments of byRepository) {
      if (turn < comments.length) taken.push(comments[turn]);
    }
  }
  return taken.slice(0, count);
}

/** For `training.jsonl` and `held-out.jsonl`. @param {string} clones */
function drawFromBothPeriods(clones) {
  const splits = ["training", "held-out"];
  const first = drawByRepository(clones, splits, (date) => date < SECOND_PERIOD_FROM);
  const second = drawByRepository(clones, splits, (date) => date >= SECOND_PERIOD_FROM);
  return [...takeEvenly(first, PER_PERIOD), ...takeEvenly(second, PER_PERIOD)];
}

/** For `held-out-recent.jsonl`. @param {string} clones */
function drawRecent(clones) {
  const byRepository = drawByRepository(clones, ["held-out-recent"], (date) => date >= RECENT_FROM);
  return takeEvenly(byRepository, RECENT_HELD_OUT);
}

/** For `hard.jsonl`. It leaves out what `training.jsonl` has. @param {string} clones */
function drawHard(clones) {
  const searched = drawByRepository(clones, ["training", "hard"], (date) => date >= RECENT_FROM, LIMITS_OF_SEARCH);
  const taken = new Set();
  for (const { revision, path, lines } of readJsonLines(new URL("training.jsonl", import.meta.url))) {
    for (const line of Object.values(lines).flat()) taken.add(`${revision}:${path}:${line}`);
  }
  /** @param {Drawn} comment */
  const mayBeTaken = (comment) => !taken.has(nameOf(comment)) && comment.body.split(/\s+/).length <= MAX_WORDS_OF_HARD;
  const drawn = [];
  for (const { count, pattern } of HARD_KINDS) {
    const ofKind = searched.map((comments) => comments.filter((one) => mayBeTaken(one) && pattern.test(one.body)));
    for (const comment of takeEvenly(ofKind, count)) {
      taken.add(nameOf(comment));
      drawn.push({ ...comment, set: "hard" });
    }
  }
  return drawn;
}

/** @type {Record<string, (clones: string) => Drawn[]>} */
const DRAWS = { random: drawFromBothPeriods, recent: drawRecent, hard: drawHard };

const [clones, draw, output] = process.argv.slice(2);
if (!output || !(draw in DRAWS)) {
  console.error("usage: draw.js <clones> random|recent|hard <drawn.jsonl>");
  process.exit(2);
}
writeJsonLines(output, shuffled(DRAWS[draw](clones), nameOf));
