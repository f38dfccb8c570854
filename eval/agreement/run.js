import { checkout } from "../../scripts/run.js";
import { compare, filesUnder, python, pythonLibrary, typescript } from "./compare.js";

/** @type {[string, string[], import("./compare.js").Parser][]} */
const corpora = [
  ["JavaScript and TypeScript", filesUnder(`${checkout}node_modules`, /\.[cm]?[jt]sx?$/), typescript],
  ["Python", filesUnder(pythonLibrary(), /\.py$/), python],
];
for (const [name, files, parser] of corpora) {
  const { counts, changed, disputed } = compare(files, parser);
  console.log(name, { ...counts, changed, disputed: disputed.slice(0, 20) });
  if (changed.length > 0) process.exitCode = 1;
}
