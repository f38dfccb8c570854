import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { ScriptedModel } from "../e2e/support/model.js";
import { applyVerdicts, findAddedComments } from "../index.js";
import { AgentScratch } from "./support/agent.js";
import { command } from "./support/scratch.js";

const JS = "function total(items) {\n  // Initialize the sum\n  let sum = 0;\n  return sum;\n}\n";
const PY = "def total(items):\n    # Initialize the sum\n    sum = 0\n    return sum\n";
const NEW = "// Loop over the items\nfor (const item of items) use(item);\n";

/** Only the comments that `check` takes for new, and only their text. */
function judged(scratch, args = [], options = {}) {
  const { stdout, stderr } = scratch.run(["check", "--format", "json", ...args], options);
  assert.ok(stdout, stderr);
  return JSON.parse(stdout).comments.map(({ text }) => text);
}
const ONLY_NEW = ["// Loop over the items"];
const THROUGH_GIT = { env: { GIT_DIR: ".git" } };

/** Leaves the merge unfinished, so `ours` and `theirs` must conflict. */
function midMerge(base, ours, theirs, verb = "merge") {
  const scratch = new AgentScratch({ ...base, "z.txt": "1\n" });
  scratch.git("checkout", "-qb", "theirs");
  scratch.commit({ ...theirs, "z.txt": "2\n" }).git("checkout", "-qb", "ours", "main");
  ours(scratch);
  scratch.commit({ "z.txt": "3\n" });
  assert.throws(() => scratch.git(verb, "theirs"));
  return scratch;
}

test("a comment that moved with its code and had a word or a stop changed is still the old one", () => {
  const [old, code] = ["Load the current user from disk", "a();\nb();\nc();\nd();\n"];
  const earlier = (now) =>
    findAddedComments({ path: "a.js", before: `// ${old}\nload();\n${code}`, after: `${code}// ${now}\nload();\n` })[0]
      .earlier;
  const wordings = [`${old}.`, "Load the current account from disk", "Load the settings"];
  assert.deepEqual(wordings.map(earlier), [old, old, undefined]);
});

test("in a merge, only what neither parent holds is new", () => {
  const body = Array.from({ length: 9 }, (_, n) => `step${n}();\n`).join("");
  const scratch = midMerge(
    { "old.js": body },
    (ours) => ours.write({ "ours.py": PY }).git("mv", "old.js", "moved.js"),
    {
      "old.js": body + JS,
      "b.js": "// Return the result\nconst f = () => result;\n",
    },
  );
  fs.appendFileSync(scratch.path("b.js"), NEW);
  scratch.git("add", "-A");
  for (const options of [{}, THROUGH_GIT]) {
    assert.deepEqual(judged(scratch, ["--staged", "HEAD"], options), ONLY_NEW);
    assert.deepEqual(judged(scratch, [], options), ONLY_NEW);
  }
});

test("a hook on a merge without conflicts lets it through", () => {
  const scratch = new AgentScratch();
  scratch.git("checkout", "-qb", "theirs");
  scratch.commit({ "a.js": JS }).git("checkout", "-q", "main");
  scratch.commit({ "b.js": "b();\n" });
  const hook = `#!/bin/sh\nexec "${command}" check --staged HEAD\n`;
  fs.writeFileSync(scratch.path(".git/hooks/pre-merge-commit"), hook, { mode: 0o755 });
  scratch.git("merge", "--no-edit", "theirs");
  assert.equal(scratch.git("rev-list", "--merges", "--count", "HEAD"), "1");
});

test("an agent that resolves a conflict keeps either side's comments", async () => {
  for (const verb of ["merge", "cherry-pick"]) {
    const scratch = midMerge({ "a.js": "a();\n" }, (ours) => ours.write({ "a.js": "b();\n" }), { "a.js": JS }, verb);
    assert.equal(await scratch.written("a.js", `b();\n${JS}`), `b();\n${JS}`);
    scratch.git("checkout", "--ours", "a.js");
    assert.equal(await scratch.written("a.js", JS + NEW), JS + NEW.replace(/.*\n/, ""));
  }
});

test("check takes the comments of a ported, moved or unreadable file for old", () => {
  for (const [from, text, stays] of [
    ["a.py", PY, true],
    ["lib/sums.py", PY, false],
    ["sums.coffee", "total = ->\n  # Initialize the sum\n  sum = 0\n", false],
    ["vendor/x/sums.js", `other();\nlines();\nhere();\n${JS.replace("total", "x").replace("let", "var")}`, false],
    ["deep.js", `// Initialize the sum\na();\nb();\nx = ${"[".repeat(1500)}${"]".repeat(1500)};\n`, false],
    ["wide.js", Buffer.from(`\ufeff${JS}`, "utf16le"), false],
  ]) {
    const scratch = new AgentScratch({ [from]: text }).write({ "a.js": JS + NEW });
    if (!stays) fs.rmSync(scratch.path(from));
    assert.deepEqual(judged(scratch), ONLY_NEW, from);
  }
});

test("check takes the comments of a copied file for old, but not those that another file merely shares", () => {
  const original = `${JS}first();\nsecond();\n`;
  const copy = original.replace("total", "sum") + NEW;
  for (const to of ["src/b.js", "lib/a.js"]) {
    const scratch = new AgentScratch({ "src/a.js": original }).write({ [to]: copy });
    assert.deepEqual(judged(scratch), ONLY_NEW, to);
    scratch.git("add", "-A");
    assert.deepEqual(judged(scratch, ["--staged", "HEAD"], THROUGH_GIT), ONLY_NEW, to);
  }
  assert.deepEqual(judged(new AgentScratch({ "a.js": original + NEW }).write({ "b.js": NEW })), ONLY_NEW);
});

test("a file saved in another encoding keeps its comments", () => {
  for (const [words, bytes] of [
    ["合計を初期化", Buffer.from("8d878c7682f08f898afa89bb", "hex")],
    ["Сумма", Buffer.from("d1f3ecece0", "hex")],
    ["café", Buffer.from("café", "latin1")],
  ]) {
    const old = Buffer.concat([Buffer.from("// "), bytes, Buffer.from(`\n${JS}`)]);
    const scratch = new AgentScratch({ "a.js": old }).write({ "a.js": `// ${words}\n${JS}${NEW}` });
    assert.deepEqual(judged(scratch), ONLY_NEW, words);
  }
});

test("a file under a clean filter is skipped, since git holds something else", () => {
  const scratch = new AgentScratch({ ".gitattributes": "a.js filter=strip\n" });
  scratch.git("config", "filter.strip.clean", "sed /Initialize/d");
  scratch.commit({ "a.js": JS }).write({ "a.js": `${JS}more();\n`, "b.js": NEW });
  for (const options of [{}, THROUGH_GIT]) assert.deepEqual(judged(scratch, [], options), ONLY_NEW);
  assert.match(scratch.run(["check", "--fix"]).stdout, /stored through a git filter \(a\.js\)/);
  assert.equal(scratch.read("a.js"), `${JS}more();\n`);
});

test("an agent that ports or moves what it has read keeps its comments", async () => {
  for (const [from, text, to, content] of [
    ["lib/sums.js", JS, "total.py", PY],
    ["lib/sums.py", PY, "total.ts", JS.replace("sum =", "sum: number =")],
    ["lib/sums.js", JS, "total.go", "package a\n\nfunc f() {\n\t// Initialize the sum\n\tsum := 0\n}\n"],
    ["sums.coffee", "# Initialize the sum\nsum = 0\n", "total.js", JS],
    ["node_modules/x/i.js", JS, "total.js", JS],
    ["old.js", Buffer.from(`// café\n${JS}`, "latin1"), "total.js", JS],
  ]) {
    const scratch = new AgentScratch({ [from]: text });
    assert.notEqual(await scratch.written(to, content), content);
    await scratch.tell("Read", { file_path: from });
    assert.equal(await scratch.written(to, content), content, from);
  }
});

test("a short comment that a file merely shares, above other code, is new", async () => {
  const scratch = new AgentScratch({ "a.js": NEW });
  await scratch.tell("Read", { file_path: "a.js" });
  const loop = "for (const item of items) print(item);\n";
  assert.equal(await scratch.written("b.js", `// Loop over the items\n${loop}`), loop);
});

test("an agent that restores a file or a part of it keeps its comments", async () => {
  for (const options of [[], ["--object-format=sha256"]]) {
    const scratch = new AgentScratch({}, { git: false });
    scratch.git("init", "-q", "-b", "main", ...options);
    scratch.commit({ "a.js": `a();\n${JS}`, "b.js": JS }).write({ "a.js": "a();\n" });
    const edit = { file_path: "a.js", old_string: "a();\n", new_string: `a();\n${JS}` };
    assert.deepEqual((await scratch.ask("Edit", edit)).input, edit);

    scratch.git("checkout", "-qb", "work");
    scratch.git("rm", "-q", "b.js");
    scratch.commit();
    const patch = { command: `*** Begin Patch\n*** Add File: b.js\n${JS.replace(/^(?=.)/gm, "+")}*** End Patch` };
    assert.deepEqual((await scratch.ask("apply_patch", patch, "codex")).input, patch);
  }
});

test("a patch that deletes a file and adds it again keeps its comments", async () => {
  const added = JS.replace("let sum = 0", "const [sum] = start()").replace(/^(?=.)/gm, "+");
  const patch = { command: `*** Begin Patch\n*** Delete File: a.js\n*** Add File: a.js\n${added}*** End Patch` };
  assert.deepEqual((await new AgentScratch({ "a.js": JS }).ask("apply_patch", patch, "codex")).input, patch);
});

test("what `git show` printed of an earlier commit is old", async () => {
  const scratch = new AgentScratch({ "a.js": JS }).commit({ "a.js": "a();\n" });
  assert.notEqual(await scratch.written("a.js", JS), JS);
  await scratch.tell("Bash", { command: "git show HEAD~1:a.js" });
  assert.equal(await scratch.written("a.js", JS), JS);
});

test("of an old comment with lines added, only those can change", () => {
  const [first, last, added] = ["The bank drops idle sockets.", "Never retry a POST.", "Now retries, as asked."];
  const lines = (...all) => all.map((line) => `// ${line}\n`).join("");
  const block = (...all) => `/*\n${all.map((line) => ` * ${line}\n`).join("")} */\n`;
  const docstring = (...all) => `"""\n${all.join("\n")}\n"""\n`;
  const apply = (path, before, after, action, rewrite) => {
    const change = { path, before, after };
    const verdicts = findAddedComments(change).map(({ id }) => ({ id, action, rewrite }));
    assert.equal(verdicts.length, 1, after);
    return applyVerdicts(change, verdicts).text;
  };
  for (const above of ["", "a();\nb();\nc();\nd();\ne();\n"]) {
    const before = (form) => `${form(first, last)}send();\n${above}`;
    const after = (form, middle = added) => `${above}${form(first, middle, last)}send();\n`;
    assert.equal(apply("a.js", before(lines), after(lines), "remove"), `${above}${lines(first, last)}send();\n`);
    assert.equal(apply("a.js", before(lines), after(lines), "rewrite", "Retries."), after(lines, "Retries."));
    for (const action of ["remove", "rewrite"]) {
      assert.equal(apply("a.js", before(block), after(block), action, "Retries."), after(block));
    }
  }
  const [before, after] = [docstring(first, last), docstring(first, added, last)].map((text) => `${text}send()\n`);
  assert.equal(apply("a.py", before, after, "rewrite", "Retries."), after);
  assert.doesNotMatch(apply("a.py", before, after, "rewrite", `${first}\nRetries.\n${last}`), /as asked/);
  const rewrapped = `${lines("The bank drops idle", `sockets. ${added} Never`, "retry a POST.")}send();\n`;
  assert.equal(apply("a.js", `${lines(first, last)}send();\n`, rewrapped, "rewrite", "Retries."), rewrapped);
});

test("a comment that moves to another file and gains a line keeps its old ones", () => {
  const old = "// Initialize the sum\n// and the count\n";
  const scratch = new AgentScratch({ "a.js": `${old}let sum = 0;\nrest();\n`, "b.js": "b();\n" });
  scratch.write({ "a.js": "rest();\n", "b.js": `b();\n${old}// Set to zero\nlet sum = 0;\n` });
  assert.deepEqual(judged(scratch), ["// Set to zero"]);
});

test("a verdict belongs to its place, not to its words", async () => {
  const [comment, poke] = ["// Increment the counter\n", "mmio.poke(0x1f, 4);\n"];
  const scratch = new AgentScratch({ "a.js": "counter++;\n\nx();\ny();\n" });
  assert.equal(await scratch.written("b.js", comment + poke), comment + poke);
  assert.equal(await scratch.written("c.js", `${comment}counter++;\n`), "counter++;\n");

  const edit = (old_string, new_string, replace_all) => ({ file_path: "a.js", old_string, new_string, replace_all });
  assert.ok((await scratch.ask("Edit", edit("counter++", `${comment}counter++`))).denial);
  const elsewhere = edit("x();\n", comment + poke);
  assert.deepEqual((await scratch.ask("Edit", elsewhere)).input, elsewhere);

  scratch.write({ "a.js": `HERE\ncounter++;\n\nHERE\n${poke}` });
  const everywhere = edit("HERE\n", comment, true);
  assert.deepEqual((await scratch.ask("Edit", everywhere)).input, everywhere);
});

test("a verdict outlasts a parallel edit of the lines below its comment", async (t) => {
  const model = await ScriptedModel.start(t);
  const scratch = new AgentScratch({ "a.js": "first();\nsecond();\n" }).useModel(model);
  const { judge } = model;
  model.judge = (prompt) => {
    scratch.write({ "a.js": "first();\nlet two = 2;\n" });
    return judge(prompt);
  };
  const edit = { file_path: "a.js", old_string: "first();", new_string: "// Set the value\nlet one = 1;" };
  assert.equal((await scratch.ask("Edit", edit)).input.new_string, "let one = 1;");
});

test("nothing is copied into state from an ignored file, or while the mode is off", async () => {
  const copies = (scratch) =>
    fs.readdirSync(scratch.home, { recursive: true }).filter((file) => /text-/.test(String(file))).length;
  for (const [settings, mode, expected] of [
    ["", "apply", 1],
    ['ignore = ["a.js"]', "apply", 0],
    ["", "off", 0],
  ]) {
    const scratch = new AgentScratch({ "a.js": JS, ".comment-judge.toml": settings });
    scratch.env.COMMENT_JUDGE_MODE = mode;
    await scratch.tell("Read", { file_path: "a.js" });
    await scratch.written("a.js", "a();\n");
    assert.equal(copies(scratch), expected, settings);
  }
});

test("--verbose says why each file and comment was left alone", () => {
  const scratch = new AgentScratch({ "a.py": PY, ".comment-judge.toml": 'ignore = ["b.js"]' });
  scratch.write({ "a.js": `// eslint-disable-next-line\n${JS}`, "b.js": NEW, "c.xyz": NEW, "dist/d.js": NEW });
  const { stderr } = scratch.run(["check", "--verbose"]);
  for (const reason of [
    /skipped b\.js: under `ignore`/,
    /skipped c\.xyz: unknown language/,
    /skipped dist\/d\.js: generated/,
    /left a\.js:1 alone: a tool reads it/,
    /left a\.js:3 alone: it is old/,
  ]) {
    assert.match(stderr, reason);
  }
});
