import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { checkout } from "./scratch.js";

const { version } = JSON.parse(fs.readFileSync(path.join(checkout, "package.json"), "utf8"));

/** Replaces what differs between runs, machines and releases. */
function steady(text, project) {
  return text
    .replaceAll(project.dir, "<project>")
    .replaceAll(project.base, "<scratch>")
    .replaceAll(`"${version}"`, '"<version>"')
    .replace(/127\.0\.0\.1:\d+/g, "127.0.0.1:<port>")
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.\d]*(Z| UTC)?/g, "<time>")
    .replace(/\b[0-9a-f]{40}\b/g, "<commit>")
    .replace(/\b[0-9a-f]{7,8}\b/g, "<id>");
}

/** Compares `text` with `snapshots/<name>.txt`, or writes that file if `UPDATE_SNAPSHOTS` is set. */
export function assertSnapshot(name, project, text) {
  const file = path.join(checkout, "__test__/snapshots", `${name}.txt`);
  const actual = `${steady(text, project).trimEnd()}\n`;
  if (process.env.UPDATE_SNAPSHOTS) return fs.writeFileSync(file, actual);
  try {
    assert.equal(actual, fs.readFileSync(file, "utf8"));
  } catch (error) {
    throw new Error(`${error.message}\nIf the new output is right, run this test again with UPDATE_SNAPSHOTS=1.`);
  }
}
