import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { checkout, Scratch } from "./support/scratch.js";

const read = (file) => fs.readFileSync(path.join(checkout, file), "utf8");
const pagesIn = (folder) =>
  fs
    .readdirSync(path.join(checkout, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => path.join(folder, name));
const proseOf = (page) => read(page).replace(/^ *```.*?^ *```/gms, "");

test("the README's example is what the command prints", () => {
  const example = (state) => ({ "pay.ts": read(`docs/example/${state}/pay.ts`) });
  const repo = new Scratch(example("before")).write(example("after"));
  const block = (language) => read("README.md").split(`\`\`\`${language}\n`)[1].split("```")[0];
  assert.equal(repo.run(["check", "--diff"]).stdout.split("@@\n")[1], block("diff"));
  assert.ok(repo.run(["check", "--format", "short"]).stdout.endsWith(block("text")));
});

test("each link in the manual leads to a file, and to a heading in it", () => {
  const anchorOf = ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = [];
  for (const page of [...pagesIn("."), ...pagesIn("docs")]) {
    for (const [link, file, anchor] of proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page;
      const anchors = () => [...proseOf(target).matchAll(/^#+ (.*)/gm)].map(anchorOf);
      if (!fs.existsSync(path.join(checkout, target)) || (anchor && !anchors().includes(anchor)))
        broken.push(`${page} ${link}`);
    }
  }
  assert.deepEqual(broken, []);
});
