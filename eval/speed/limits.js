import fs from "node:fs";
import path from "node:path";
import { checkout } from "../../scripts/run.js";
import { measure, printTable } from "./measure.js";
import { env, ours, repository, scratch } from "./workplace.js";

const MAX_SECONDS = 5;
const MAX_GROWTH = 12;
const ONE_LINE_COMMENT = /^\s*(\/\/|#|-- |\/\*.*\*\/$|<!--.*-->$|\{\/\*.*\}$)/;
const FILE_LIMIT = 4 << 20;

/** @typedef {{ id: string, path: string, after: string, found: number[] }} Sample */

/** @returns {Sample[]} one small file with a comment for each extension */
function samples() {
  const lines = ["rewrite", "edges"].flatMap((name) =>
    fs.readFileSync(`${checkout}tests/core/cases/${name}.jsonl`, "utf8").trim().split("\n"),
  );
  const plain = lines.map((line) => JSON.parse(line)).filter(({ id }) => id.includes("-plain-"));
  return [...new Map(plain.toReversed().map((sample) => [sample.id.split("-")[0], sample])).values()].reverse();
}

/**
 * The sample's body again and again, under the head and foot that its language allows only once.
 * @param {Pick<Sample, "path" | "after">} sample
 * @param {(body: string) => number} times
 * @returns {string}
 */
function repeated({ path: name, after }, times) {
  const [, head, body] = after.match(/^((?:#!.*\n|<\?.*\n|(?:package|module|syntax|pragma) .*\n)?)([\s\S]*)$/) ?? [
    "",
    "",
    after,
  ];
  if (name.endsWith(".xml")) return `${head}<all>\n${body.repeat(times(body))}</all>\n`;
  return head + body.repeat(times(body));
}

/** @type {Record<string, (sample: Sample) => string>} */
const shapes = {
  "4 MiB file": (sample) => repeated(sample, (body) => Math.floor((FILE_LIMIT - 100) / body.length)),
  "1 MB line": ({ after }) => `${after}${"a + ".repeat(250_000)}a\n`,
  "50,000 comments": ({ after, found }) => {
    const alone = after.split("\n").findLast((line, index) => found.includes(index + 1) && ONE_LINE_COMMENT.test(line));
    return alone
      ? after.replace(`${alone}\n`, `${alone}\n\n`.repeat(50_000))
      : repeated({ path: "", after }, () => 50_000);
  },
  "10,000 nested brackets": ({ after }) => `${after}${"([{".repeat(3334)}${"}])".repeat(3334)}\n`,
  "1,000 levels of indentation": ({ after }) =>
    after + Array.from({ length: 1000 }, (_, depth) => `${" ".repeat(depth)}a:\n`).join(""),
};

/**
 * `check --diff`, so that the proof runs too, with 1 GB of address space.
 * @param {string} name
 * @param {string} text
 * @returns {import("./measure.js").Job}
 */
function job(name, text) {
  const command = ["sh", "-c", 'ulimit -v 1048576; exec "$0" check --diff', ours];
  return {
    steps: [{ command }],
    cwd: repository([], [[name, text]]),
    env,
    isRight: (output) => /added comments?/.test(output),
  };
}

/**
 * @param {RegExp} wanted
 * @returns {void}
 */
export function limits(wanted) {
  const chosen = samples().filter(({ id }) => wanted.test(id));
  const rows = Object.entries(shapes).map(([shape, make]) => {
    const results = chosen.map((sample) => {
      const [measured] = measure([job(sample.path, make(sample))], 1, scratch);
      return {
        ...measured,
        name: path.basename(sample.path),
        skip: fs.readFileSync(`${scratch}/output0`, "utf8").match(/Skipped 1 file: 1 (.*) \(/)?.[1],
      };
    });
    const slowest = results.reduce((a, b) => (a.ms > b.ms ? a : b));
    const skips = [...new Set(results.flatMap(({ skip }) => skip ?? []))].map(
      (reason) => `${results.filter(({ skip }) => skip === reason).length} ${reason}`,
    );
    const time = `${(slowest.ms / 1000).toFixed(2)} s (${slowest.name})${slowest.ms > MAX_SECONDS * 1000 ? ", missed" : ""}`;
    return [
      shape,
      results.length,
      skips.join(", ") || "none",
      time,
      `${Math.max(...results.map(({ megabytes }) => megabytes)).toFixed(0)} MB`,
    ];
  });
  printTable([["Input", "Languages", "Skipped", "Slowest", "Most memory"], ...rows]);

  const growths = chosen.map((sample) => {
    const [small, large] = measure(
      [30_000, 300_000].map((bytes) =>
        job(
          sample.path,
          repeated(sample, (body) => Math.ceil(bytes / body.length)),
        ),
      ),
      3,
      scratch,
    );
    return { name: sample.path, time: large.ms / small.ms, memory: large.megabytes / small.megabytes };
  });
  const worst = (/** @type {"time" | "memory"} */ what) => {
    const sorted = growths.toSorted((a, b) => b[what] - a[what]);
    const over = sorted
      .filter((growth) => growth[what] > MAX_GROWTH)
      .map((growth) => `${growth.name} ${growth[what].toFixed(1)}×`);
    return [what, `${sorted[0][what].toFixed(1)}× (${sorted[0].name})`, over.join(", ") || "none"];
  };
  printTable([["From 30 kB to 300 kB", "Largest growth", `Over ${MAX_GROWTH}×`], worst("time"), worst("memory")]);
}
