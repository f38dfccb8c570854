// Draws agents' commits at random, as input for the replay.
import { agentCommits, git, readJsonLines, writeJsonLines } from "../corpus/clones.js";
import { shuffled } from "../corpus/random.js";

const MAX_FILES = 40;

/** @param {string} clones @param {string} repo @param {string} revision */
function read(clones, repo, revision) {
  const shown = git(clones, repo, ["show", "--raw", "--no-abbrev", "--no-renames", "--format=%B%x00", revision]);
  const [prompt, listing] = shown.split("\0");
  const files = [];
  for (const line of listing.split("\n").filter((line) => /^:(100|000)\d+ (100|000)/.test(line))) {
    const [, , before, after] = line.split(" ");
    files.push({ path: line.slice(line.lastIndexOf("\t") + 1), before, after });
  }
  return { repo, revision, prompt, files };
}

const [clones, repositories, perRepository, output] = process.argv.slice(2);
if (!output) {
  console.error("usage: commits.js <clones> <repositories.jsonl> <commits per repository> <commits.jsonl>");
  process.exit(2);
}
const drawn = [];
for (const repository of readJsonLines(repositories)) {
  const wanted = drawn.length + Number(perRepository);
  for (const { revision } of shuffled(agentCommits(clones, repository), ({ revision }) => revision)) {
    if (drawn.length === wanted) break;
    const commit = read(clones, repository.repo, revision);
    if (commit.files.length > 0 && commit.files.length <= MAX_FILES) drawn.push(commit);
  }
}
writeJsonLines(output, drawn);
