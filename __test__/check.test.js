import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { command, Scratch } from "./support/scratch.js";

const require = createRequire(import.meta.url);
const LOOP = "for (const item of items) use(item);\n";
const NOISY = `// Loop over the items\n${LOOP}`;
const FAR = "step();\n".repeat(9);
const OLD = `// Loop over the users\nfor (const user of users) greet(user);\nfirst();\nsecond();\n`;

function branch() {
  const repo = new Scratch({ "src/old.js": OLD, "lib/other.js": "other();\n" });
  repo.git("checkout", "-q", "-b", "work");
  return repo;
}

function found(repo, args = [], options = {}) {
  const { stdout, stderr, status } = repo.run(["check", "--format", "json", ...args], options);
  assert.notEqual(status, 2, stderr);
  return JSON.parse(stdout).comments.map(({ path, line }) => `${path}:${line}`);
}

test("committed, staged, unstaged and untracked comments are judged, and old ones are not", () => {
  const repo = branch().commit({ "committed.js": NOISY, ".gitignore": "ignored.js\n" }).write({ "staged.js": NOISY });
  repo.git("add", "staged.js");
  repo.write({ "src/old.js": OLD + NOISY, "new dir/é.js": NOISY, "ignored.js": NOISY });
  const all = ["committed.js:1", "new dir/é.js:1", "src/old.js:5", "staged.js:1"];
  assert.deepEqual(found(repo), all);
  assert.deepEqual(found(repo, [], { env: { GIT_DIR: repo.path(".git") } }), all);
  assert.deepEqual(found(repo, [], { env: { PATH: "/nowhere" } }), all);
  assert.deepEqual(found(repo, ["HEAD"]), all.slice(1));
  assert.deepEqual(found(repo, ["main", "src"]), ["src/old.js:5"]);
  assert.deepEqual(found(repo, ["."], { cwd: "src" }), ["src/old.js:5"]);
  assert.match(repo.run(["check"], { cwd: "src" }).stdout, /--> \.\.\/committed\.js:1:1[\s\S]*--> old\.js:5:1/);
});

test("a renamed file, tracked or not, and a moved comment are old", () => {
  for (const stage of [true, false]) {
    const repo = branch();
    fs.rmSync(repo.path("src/old.js"));
    repo.write({ "src/new.js": OLD.replace("the users", "all the users") + NOISY });
    if (stage) repo.git("add", "-A");
    const { comments } = JSON.parse(repo.run(["check", "--format", "json"]).stdout);
    assert.deepEqual(
      comments.map(({ line, action }) => [line, action]),
      [
        [1, "keep"],
        [5, "remove"],
      ],
    );
  }
  assert.deepEqual(found(branch().write({ "src/old.js": "first();\n", "lib/other.js": OLD }), ["lib"]), []);
});

const layouts = {
  "a linked worktree": (repo) => {
    repo.git("worktree", "add", "-q", "--detach", "../linked");
    repo.dir = repo.path("../linked");
  },
  "a detached HEAD": (repo) => repo.git("checkout", "-q", "--detach"),
  "core.autocrlf": (repo) => {
    repo.git("config", "core.autocrlf", "true");
    fs.rmSync(repo.path("src/old.js"));
    repo.git("checkout", "--", ".");
    assert.match(repo.read("src/old.js"), /\r\n/);
  },
  "a sparse index": (repo) => repo.git("sparse-checkout", "set", "--sparse-index", "src"),
  "a split index": (repo) => repo.git("update-index", "--split-index"),
};
for (const [name, arrange] of Object.entries(layouts)) {
  test(`it works with ${name}`, () => {
    const repo = branch();
    arrange(repo);
    fs.appendFileSync(repo.path("src/old.js"), NOISY);
    assert.deepEqual(found(repo), ["src/old.js:5"]);
  });
}

for (const flag of ["--ref-format=reftable", "--object-format=sha256", "--quiet"]) {
  test(`it works before and after the first commit of a repository made with ${flag}`, (t) => {
    const repo = new Scratch({ "a.js": OLD }, { git: false });
    if (flag.includes("reftable") && Number(repo.git("--version").match(/ 2\.(\d+)/)?.[1]) < 45)
      return t.skip("this git has no reftable");
    repo.git("init", "-q", "-b", "main", flag);
    assert.deepEqual(found(repo), ["a.js:1"]);
    assert.deepEqual(found(repo.commit().write({ "a.js": OLD + NOISY })), ["a.js:5"]);
  });
}

test("--staged reads the index that git names, not the working tree", () => {
  const repo = branch().write({ "a.js": NOISY });
  repo.git("add", "a.js");
  repo.write({ "a.js": LOOP, "b.js": NOISY });
  assert.deepEqual(found(repo, ["--staged"]), ["a.js:1"]);
  repo.env.GIT_INDEX_FILE = repo.path("../index");
  repo.git("add", "b.js");
  assert.deepEqual(found(repo, ["--staged"]), ["b.js:1"]);
});

test("--staged --fix names unstaged changes as the cause, and fixes the other files", () => {
  const repo = branch().write({ "a.js": NOISY, "b.js": NOISY });
  repo.git("add", ".");
  repo.write({ "a.js": `${NOISY}more();\n` });
  const { status, stderr } = repo.run(["check", "--staged", "--fix"]);
  assert.match(stderr, /^error: a\.js has unstaged changes and was left alone; stage or stash them first, or .*\n$/);
  assert.deepEqual([status, repo.read("a.js"), repo.read("b.js")], [2, `${NOISY}more();\n`, LOOP]);
  repo.git("add", "a.js", "b.js");
  assert.equal(repo.run(["check", "--staged", "--fix"]).status, 0);
});

test("what cannot be done gets its cause, a way out and exit 2", () => {
  const origin = branch().commit({ "a.js": NOISY });
  origin.git("checkout", "-q", "main");
  origin
    .commit({ "b.js": LOOP })
    .git("clone", "-q", "--depth=1", "--no-single-branch", "-b", "work", `file://${origin.dir}`, "../shallow");
  for (const [args, cwd, message] of [
    [[], "../shallow", /no merge base between HEAD and origin\/\w+\nhelp: this clone is shallow/],
    [["nope"], ".", /unknown ref `nope`\nhelp:/],
    [["main", "nope"], ".", /nope does not exist/],
    [[], "../home", /is not in a git repository\nhelp:/],
    [["--backend", "openai"], ".", /has no endpoint\nhelp:/],
  ]) {
    const { status, stderr } = origin.run(["check", ...args], { cwd });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("--diff changes nothing and git applies it; --fix gives the same bytes and keeps modes and links", () => {
  const files = {
    "run me.js": `\ufeff${NOISY.replaceAll("\n", "\r\n")}`,
    "end.js": `${NOISY}last()`,
    "plain.js": NOISY,
    "far.js": `${NOISY}${FAR}for (const item of items) use(item); // Loop over the items\n${FAR}// ==========`,
  };
  const wanted = [`\ufeff${LOOP.replace("\n", "\r\n")}`, `${LOOP}last()`, LOOP, `${LOOP}${FAR}${LOOP}${FAR.trimEnd()}`];
  const [patched, fixed] = [branch().write(files), branch().write(files)];
  const index = fs.readFileSync(patched.path(".git/index"));
  const diff = patched.run(["check", "--diff", "--unsafe-fixes"]);
  assert.deepEqual(
    [diff.status, patched.read("plain.js"), fs.readFileSync(patched.path(".git/index"))],
    [1, NOISY, index],
  );
  patched.write({ "../fixes.patch": diff.stdout }).git("apply", "../fixes.patch");

  fs.chmodSync(fixed.path("run me.js"), 0o750);
  fs.symlinkSync(fixed.write({ "../outside.js": NOISY }).path("../outside.js"), fixed.path("link.js"));
  assert.equal(fixed.run(["check", "--fix", "--unsafe-fixes"]).status, 0);
  for (const repo of [patched, fixed])
    assert.deepEqual(
      Object.keys(files).map((file) => repo.read(file)),
      wanted,
    );
  assert.deepEqual([fs.statSync(fixed.path("run me.js")).mode & 0o777, fixed.read("link.js")], [0o750, NOISY]);
  assert.equal(fixed.run(["check"]).status, 0);
});

test("what --fix leaves is reported at its new line", () => {
  const story =
    "// Previously used Date.now(), which broke in prod. Replaced it because NTP can step the clock backwards.\nnow();\n";
  const { status, stdout } = branch()
    .write({ "a.js": NOISY + story })
    .run(["check", "--fix", "--style", "strict"]);
  assert.equal(status, 1);
  assert.match(stdout, /^a\.js:2: error: rewrite: [\s\S]*Fixed 1 comment/);
});

test("skipped files are counted with their reasons, and fixtures are judged when named", () => {
  const repo = branch()
    .commit({ "migrations/old.js": LOOP })
    .write({
      ".comment-judge.toml": 'ignore = ["legacy/**"]\nprotect = ["over the items, please"]\n',
      "latin.js": Buffer.from(`// caf\xe9\n${NOISY}`, "latin1"),
      "wide.js": Buffer.from(`\ufeff${NOISY}`, "utf16le"),
      "kept.js": NOISY.replace("items\n", "items, please\n"),
      "made.js": `// @generated\n${NOISY}`,
      ...Object.fromEntries(
        ["legacy/a.js", "vendor/a.js", "a.min.js", "test/fixtures/a.js", "migrations/old.js", "migrations/new.js"].map(
          (file) => [file, NOISY],
        ),
      ),
    });
  const report = JSON.parse(repo.run(["check", "HEAD", "--format", "json"]).stdout);
  assert.deepEqual(Object.fromEntries(report.skipped.map(({ path, reason }) => [path, reason])), {
    "a.min.js": "minified",
    "latin.js": "not UTF-8",
    "legacy/a.js": "under `ignore`",
    "made.js": "generated",
    "migrations/old.js": "existing migration",
    "test/fixtures/a.js": "fixture or snapshot",
    "vendor/a.js": "vendored",
    "wide.js": "UTF-16, not UTF-8",
  });
  assert.deepEqual([report.comments.map(({ path }) => path), report.protected], [["migrations/new.js"], 1]);
  assert.deepEqual(found(repo, ["HEAD", "test/fixtures"]), ["test/fixtures/a.js:1"]);
});

test("a repository's settings cannot choose the back end, and bad settings are named", () => {
  const repo = branch().write({ "a.js": NOISY });
  const withSettings = (text) => repo.write({ ".comment-judge.toml": text }).run(["check"]);
  const chosen = withSettings('backend = "openai"\n');
  assert.deepEqual([chosen.status, /`backend` in .comment-judge.toml is ignored/.test(chosen.stderr)], [1, true]);
  assert.equal(withSettings(Buffer.from('\ufeffignore = ["a.js"]\r\n', "utf16le")).status, 0);
  assert.match(withSettings("ignore = 3\n").stderr, /`ignore` in .* must be a list of strings, not 3/);
  assert.match(withSettings('\nprotect = ["("\n').stderr, /\.comment-judge\.toml:2: /);
  assert.match(withSettings('protect = ["("]\n').stderr, /`protect` in .* has a bad pattern "\("/);
  repo.write({ [`${repo.home}/.config/comment-judge/config.toml`]: "timeout_ms = 5\n" });
  assert.match(withSettings("").stderr, /unknown setting `timeout_ms`.*did you mean `timeoutMs`/);
  assert.match(
    repo.run(["check"], { env: { COMMENT_JUDGE_TIMEOUT_MS: "soon" } }).stderr,
    /`timeoutMs` in COMMENT_JUDGE_TIMEOUT_MS must be/,
  );
});

test("SARIF validates against its schema, and no format lets a file's text act", () => {
  const hostile =
    '// Loop over the items\nfor (const item of items) use(item, "\x1b[2J\u009b ##[error]", `\n::set-env name=A::b`);\n';
  const repo = branch().write({
    "a,b%\n::error::c.js": hostile,
    "b.js": '// console.log("\x1b]0;x\x07", "##[group]");\nrun();\n',
  });
  const ajv = new (require("ajv"))({ schemaId: "auto" }).addMetaSchema(
    require("ajv/lib/refs/json-schema-draft-04.json"),
  );
  const sarif = JSON.parse(repo.run(["check", "--format", "sarif"]).stdout);
  assert.ok(ajv.validate(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"), sarif), ajv.errorsText());
  assert.equal(
    sarif.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri,
    "a%2Cb%25%0A%3A%3Aerror%3A%3Ac.js",
  );
  for (const format of ["text", "json", "sarif", "github"]) {
    const { stdout, status } = repo.run(["check", "--format", format]);
    assert.equal(status, 1);
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /\p{Cc}|##\[/u, format);
    assert.doesNotMatch(stdout, /^\s*::(?!(warning|error) file=[^,:]+,line=\d+,endLine=\d+,title=[\w -]+::)/m, format);
  }
});

test("a closed pipe is not an error", async () => {
  const repo = branch().write({ "a.js": NOISY.repeat(2000) });
  const { stdout, stderr } = await repo.start("sh", ["-c", '"$0" check | head -n 1', command]);
  assert.deepEqual([stdout.split("\n").length, stderr], [2, ""]);
});

test("every command's help has an example, and there are completions", () => {
  const repo = new Scratch({}, { git: false });
  const visit = (words) => {
    const { stdout } = repo.run([...words, "--help"]);
    assert.match(stdout, /Examples?:\n.*comment-judge/, words.join(" "));
    const listed =
      stdout.match(/^(?:Commands|Every day):\n([\s\S]+?)^(?:Options|Arguments):/m)?.[1].match(/^ {2}\S+/gm) ?? [];
    return (
      1 +
      listed
        .map((name) => name.trim())
        .filter((name) => name !== "help")
        .reduce((count, name) => count + visit([...words, name]), 0)
    );
  };
  assert.ok(visit([]) > 20);
  assert.match(repo.run(["completions", "bash"]).stdout, /--staged/);
});

test("--verbose and COMMENT_JUDGE_TRACE say why a file or a comment was skipped, also in a hook", async () => {
  const directive = "// eslint-disable-next-line no-console\nconsole.log(1);\n";
  const scratch = new Scratch().write({ "vendor/a.js": "// Loop over the items\n", "b.js": directive });
  assert.equal(scratch.run(["check"]).stderr, "");
  for (const { stderr } of [
    scratch.run(["check", "--verbose"]),
    scratch.run(["check"], { env: { COMMENT_JUDGE_TRACE: "1" } }),
  ]) {
    assert.match(stderr, /^trace: .*vendor\/a\.js.*vendored/m);
    assert.match(stderr, /^trace: .*b\.js:1.*a tool reads it/m);
  }
  const tool_input = { file_path: "c.js", content: directive };
  const env = { COMMENT_JUDGE_TRACE: scratch.path("../trace.log") };
  assert.deepEqual(
    await scratch.hook("claude", { hook_event_name: "PreToolUse", tool_name: "Write", tool_input }, env),
    {},
  );
  assert.match(scratch.read("../trace.log"), /c\.js:1.*a tool reads it/);
});
