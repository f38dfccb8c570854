import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { findAddedComments, judgeBranch } from "../index.js";
import { checkout, Scratch } from "./support/scratch.js";

const schema = JSON.parse(fs.readFileSync(path.join(checkout, "comment-judge.schema.json"), "utf8"));
const keysOf = (names) => JSON.stringify(Object.fromEntries(names.map((name) => [name, true])));

function typeErrors(code) {
  const imports = `import type * as judge from ${JSON.stringify(path.join(checkout, "index.js"))};\n`;
  const file = new Scratch({ "use.mts": imports + code }, { git: false }).path("use.mts");
  const options = { strict: true, module: ts.ModuleKind.NodeNext, types: [], lib: ["lib.es2020.d.ts"] };
  const diagnostics = ts.getPreEmitDiagnostics(ts.createProgram([file], options));
  return diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
}

test("the types name every rule and every setting of an override, and only settings that exist", () => {
  const { rules, override } = schema.properties;
  const code = `
    const rules: Record<judge.Rule, true> = ${keysOf(Object.keys(rules.properties))};
    const choices: Record<keyof judge.RuleChoices | "paths", true> = ${keysOf(Object.keys(override.items.properties))};
    const styles: Record<NonNullable<judge.RuleChoices["style"]>, true> = ${keysOf(schema.properties.style.enum)};
    const settings = ${keysOf(Object.keys(schema.properties))};
    const options: Record<Exclude<keyof judge.BranchOptions, "cwd" | "base" | "paths" | "staged">, boolean> = settings;`;
  assert.deepEqual(typeErrors(code), []);
});

test("real comments and reports have their declared types, and no field besides", async () => {
  const project = new Scratch();
  const charge = "function charge(card) {\n  if (card.declined) return decline(card);\n}\n";
  const reason = "  // Never retry a declined card, because the bank then locks it.\n";
  project.commit({ "a.js": `// Retry 3 times\nconst MAX_RETRIES = 3;\n\n${charge.replace("\n", `\n${reason}`)}` });
  const noisy = "// Loop over the items\nfor (const item of items) use(item);\n// eslint-disable-next-line\ngo();\n";
  project.write({
    "a.js": `// Retry 3 times\nconst MAX_RETRIES = 5;\n\n${charge}`,
    "b.js": noisy,
    "c.min.js": noisy,
  });
  const report = await judgeBranch({ cwd: project.dir });
  for (const list of ["comments", "lost", "stale", "skipped"]) assert.notDeepEqual(report[list], [], list);
  const comments = findAddedComments({ path: "b.js", before: "", after: noisy });
  const code = `
    const report: judge.Report = ${JSON.stringify(report)};
    const comments: judge.Comment[] = ${JSON.stringify(comments)};`;
  assert.deepEqual(typeErrors(code), []);
  assert.match(typeErrors(code.replace('"judge":', '"extra":1,"judge":')).join(), /extra/);
});
