import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { compare, filesUnder } from "../eval/agreement/compare.js";
import { python, pythonLibrary, typescript } from "../eval/agreement/parsers.js";
import { checkout } from "./support/scratch.js";

function slice(files, size) {
  const small = files.filter((file) => fs.statSync(file).size < 60_000);
  return small.filter((_, n) => n % Math.ceil(small.length / size) === 0);
}

for (const [name, files, parser] of [
  ["Python's parser", slice(filesUnder(pythonLibrary(), /\.py$/), 40), python],
  ["the TypeScript compiler", slice(filesUnder(`${checkout}/node_modules`, /\.[cm]?[jt]s$/), 100), typescript],
]) {
  test(`${name} finds the comments that we find, and the same code after our verdicts`, () => {
    const { counts, changed, disputed } = compare(files, parser);
    assert.deepEqual([changed, disputed], [[], []]);
    assert.ok(counts.removed > 100 && counts.rewritten > 100, JSON.stringify(counts));
  });
}
