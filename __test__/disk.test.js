import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";
import { command, Scratch, until } from "./support/scratch.js";

const NOISE = "// Loop over the items";
const LOOP = "for (const item of items) use(item);";
const CODE = `start();\n${LOOP}\n`;
const SENT = `start();\n${NOISE}\n${LOOP}\n`;
const HEREDOC = `cat > a.js <<'EOF'\n${SENT}EOF\n`;
const BY_TURN = { ".comment-judge.toml": 'when = "turn"\n' };
const shell = (command, more) => ({ tool: "Bash", input: { command, ...more }, run: true });
const write = (file_path, content) => ({ tool: "Write", input: { file_path, content } });
const journal = (project) => JSON.parse(project.run(["last", "--json"]).stdout);
const isLinux = process.platform === "linux";

function stateBytes(project) {
  const entries = fs.readdirSync(`${project.home}/.local/state/comment-judge/sessions`, {
    recursive: true,
    withFileTypes: true,
  });
  const files = entries.filter((entry) => entry.isFile());
  return files.reduce((sum, file) => sum + fs.statSync(`${file.parentPath}/${file.name}`).size, 0);
}

test("a comment is the agent's in each way that a command can write it", async (t) => {
  for (const command of [
    `sed -i 's|^for|${NOISE}\\n&|' a.js`,
    `sed -i -e '/^start/a\\' -e '${NOISE}' a.js`,
    `sed '2i ${NOISE}' a.js > tmp && mv tmp a.js`,
    `echo '${NOISE}' > ../line && sed -i '1r ../line' a.js`,
    `awk '/^for/ { print "${NOISE}" } { print }' a.js > tmp && mv tmp a.js`,
    `perl -pi -e 's{^for}{${NOISE}\\nfor}' a.js`,
    `python3 - <<'EOF'\np = 'a.js'\ns = open(p).read()\nopen(p, 'w').write(s.replace('for', '${NOISE}\\nfor'))\nEOF`,
    `git apply <<'EOF'\n--- a/a.js\n+++ b/a.js\n@@ -1,2 +1,3 @@\n start();\n+${NOISE}\n ${LOOP}\nEOF`,
    `cat <<'EOF' | tr -d '\\r' | tee a.js\n${SENT}EOF`,
    `cat > ../new.js <<'EOF'\n${SENT}EOF\nmv ../new.js a.js`,
    `for line in 'start();' '${NOISE}' '${LOOP}'; do echo "$line"; done > a.js`,
    `cp a.js a.js.bak && ${HEREDOC}node --check a.js > /dev/null`,
    `echo other > b.txt\n${HEREDOC}git add b.txt`,
  ]) {
    const session = await ClaudeSession.start(t, { files: { "a.js": CODE } });
    assert.match((await session.play(shell(command))).said, /a\.js:2 removed/, command);
    assert.equal(session.read("a.js"), CODE, command);
  }
});

test("a comment that arrives by other means stays, although the command holds its words", async (t) => {
  for (const command of [
    `git stash pop -q; grep -c '${NOISE}' a.js`,
    `git stash pop -q; echo '${NOISE}'; wc -l a.js`,
    `git stash pop -q; echo '${NOISE}' >> notes.txt; wc -l a.js`,
    `git stash pop -q; printf '${NOISE}\\nloop();\\n' > other.js; wc -l a.js`,
    `git stash pop -q; git commit -q --allow-empty -m '${NOISE}'; wc -l a.js`,
    `git stash pop -q; sed -i '\\|${NOISE}|i // The bank rejects over 50 rows.\\nsend();' a.js`,
    `git stash pop -q; sed -i 's|${NOISE}|send();\\n${NOISE}|' a.js`,
    `git stash pop -q; perl -pi -e 's|${NOISE}|send();\\n${NOISE}|' a.js`,
    `git stash pop -q; python3 -c "old = '${NOISE}'; s = open('a.js').read(); open('a.js', 'w').write(s.replace(old, 'send();\\n${NOISE}'))"`,
    `git stash pop -q; python3 -c "print('${NOISE}' in open('a.js').read())"`,
  ]) {
    const session = await ClaudeSession.start(t, { files: { "a.js": CODE } });
    session.write({ "a.js": SENT }).git("stash");
    await session.play(shell(command));
    assert.ok(session.read("a.js").includes(`${NOISE}\n${LOOP}`), command);
  }
});

test("a file whose bytes something else now depends on is reported, and left as it is", async (t) => {
  for (const rest of [
    "sha256sum a.js > SUMS",
    "sha256sum < a.js",
    "find . -name '*.js' | xargs md5sum",
    `python3 -c "import hashlib; print(hashlib.md5(open('a.js', 'rb').read()).hexdigest())"`,
    "wc -c a.js > size.txt",
    "tar czf ../release.tgz .",
    "mkdir dist && cp a.js dist/",
    "git diff | base64 > ../change.txt",
    "git add -A",
    "git commit -qam work",
    "git config alias.save 'add -A' && git save",
    "(sleep 2; echo 'late();') >> a.js 2> /dev/null &\nsleep 0.2",
  ]) {
    const session = await ClaudeSession.start(t, { files: { "a.js": CODE } });
    assert.match((await session.play(shell(HEREDOC + rest))).said, /a\.js:2 `\/\/ Loop over the items`/, rest);
    assert.ok(session.read("a.js").startsWith(SENT), rest);
    assert.deepEqual(journal(session), [], rest);
  }
});

test("by turn, a file is fixed before a command records it, and left once someone else has staged it", async (t) => {
  const session = await ClaudeSession.start(t, { files: BY_TURN });
  await session.play(write("a.js", SENT));
  await session.play(shell("sha256sum a.js > SUMS"));
  await session.play(write("b.js", SENT.replace("use", "show")));
  await session.play({ person: "git add b.js" });
  await session.play({ stop: true });
  assert.deepEqual([session.read("a.js"), session.git("diff", "--name-only")], [CODE, ""]);
  assert.equal((await session.start("sha256sum", ["-c", "SUMS"])).status, 0);
});

test("a turn's end that is killed leaves its files to the next", async (t) => {
  const session = await ClaudeSession.start(t, { files: BY_TURN });
  await session.play(write("a.js", SENT));
  let isAsked = false;
  const silent = http.createServer(() => (isAsked = true));
  await new Promise((resolve) => silent.listen(0, "127.0.0.1", resolve));
  t.after(() => silent.close());
  const env = { COMMENT_JUDGE_BACKEND: "openai", COMMENT_JUDGE_ENDPOINT: `http://127.0.0.1:${silent.address().port}` };
  const input = JSON.stringify({ session_id: "session", cwd: session.dir, hook_event_name: "Stop" });
  const killed = session.start(command, ["hook", "claude"], { input, env });
  await until(() => isAsked, "the judge to be asked");
  killed.child.kill("SIGKILL");
  await killed;
  assert.equal(session.read("a.js"), SENT);
  await session.play({ stop: true });
  assert.equal(session.read("a.js"), CODE);
});

test("an amended edit can be undone although its end was never reported, and a refused one is not listed", async () => {
  const project = new Scratch();
  const amend = async (file) => {
    const call = { tool_name: "Write", tool_use_id: file, tool_input: { file_path: file, content: SENT } };
    return (await project.hook("claude", { hook_event_name: "PreToolUse", ...call })).hookSpecificOutput.updatedInput;
  };
  await amend("refused.js");
  project.write({ "a.js": (await amend("a.js")).content });
  await project.hook("claude", { hook_event_name: "Stop" });
  assert.deepEqual([project.read("a.js"), journal(project).map(({ path }) => path)], [CODE, ["a.js"]]);
  assert.deepEqual([project.run(["undo", "--edit"]).status, project.read("a.js")], [0, SENT]);
});

const announce = (session, { tool, input }, fields) =>
  session.hook("claude", {
    hook_event_name: "PreToolUse",
    tool_name: tool,
    tool_use_id: "announced",
    tool_input: input,
    ...fields,
  });

test("a refused edit is not listed although a later call changes its file", async (t) => {
  for (const [later, listed] of [
    [write("a.js", `${SENT}end();\n`), 1],
    [shell("echo 'end();' >> a.js"), 0],
  ]) {
    const session = await ClaudeSession.start(t, { files: { "a.js": "start();\n" } });
    await announce(session, write("a.js", SENT));
    for (const step of [later, { stop: true }]) await session.play(step);
    assert.equal(journal(session).length, listed);
  }
});

test("a comment that was put back stays although a refused command held it", async (t) => {
  const session = await ClaudeSession.start(t, { files: { "a.js": "start();\n" } });
  await announce(session, shell(HEREDOC));
  for (const step of [write("a.js", SENT), write("a.js", SENT), { stop: true }]) await session.play(step);
  assert.equal(session.read("a.js"), SENT);
});

test("a comment that is written again from the stash is old", async (t) => {
  const session = await ClaudeSession.start(t, { files: { "a.js": CODE } });
  session.write({ "a.js": SENT }).git("stash");
  await session.play(write("a.js", SENT));
  assert.equal(session.read("a.js"), SENT);
});

test("git is asked about a project in a subfolder too", async (t) => {
  const files = { "web/.comment-judge.toml": "", "web/a.js": SENT, "web/b.js": CODE };
  const session = await ClaudeSession.start(t, { files });
  const cwd = session.path("web");
  session.env.CLAUDE_PROJECT_DIR = cwd;
  const insert = shell(`find . -name 'b.*' | xargs sed -i '2i ${NOISE}'`);
  await announce(session, insert, { cwd });
  session.write({ "web/b.js": SENT });
  await announce(session, insert, { cwd, hook_event_name: "PostToolUse" });
  assert.equal(session.read("web/b.js"), CODE);
  session.write({ "web/a.js": "start();\n" });
  assert.deepEqual(await announce(session, write("a.js", SENT), { cwd }), {});
  session.write({ ".git/info/sparse-checkout": "/*\n" });
  assert.deepEqual(await announce(session, write("a.js", SENT), { cwd }), {});
});

for (const when of ["edit", "turn"]) {
  test(`no model sees a file in a linked folder that git ignores, with when = ${when}`, async (t) => {
    const files = { ".gitignore": "private\n", ".comment-judge.toml": `when = "${when}"\n` };
    const session = await ClaudeSession.start(t, { files, judge: { action: "keep" } });
    session.write({ "../shared/a.js": CODE });
    for (const [link, requests] of [
      ["private", 0],
      ["public", 1],
    ]) {
      fs.symlinkSync("../shared", session.path(link));
      await session.play(write(`${link}/${link}.js`, SENT.replace("items", `${link} items`)));
      await session.play({ stop: true });
      assert.equal(session.requests.length, requests);
    }
  });
}

test("no model sees a repository in an ignored folder, unless it is a worktree of the project", async (t) => {
  const files = { ".gitignore": "ignored/\n" };
  const session = await ClaudeSession.start(t, { files, judge: { action: "keep" } });
  session.git("init", "-q", "ignored/other");
  session.git("worktree", "add", "-q", "ignored/same");
  session.git("init", "-q", "shown");
  for (const [folder, requests] of [
    ["ignored/other", 0],
    ["ignored/same", 1],
    ["shown", 2],
  ]) {
    await session.play(write(`${folder}/a.js`, SENT.replace("items", `items of round ${requests}`)));
    assert.equal(session.requests.length, requests, folder);
  }
});

test("a project in a subfolder is held back by the repository's attributes and scripts", async (t) => {
  for (const [others, isFixed] of [
    [{}, true],
    [{ ".gitattributes": "web/a.js linguist-generated\n" }, false],
    [{ "web/tools/add.sh": `grep -n '${NOISE}' a.js\n` }, false],
    [{ "tools/add.sh": `grep -n '${NOISE}' web/a.js\n` }, false],
  ]) {
    const session = await ClaudeSession.start(t, { files: { "web/.comment-judge.toml": "", ...others } });
    const cwd = session.path("web");
    session.env.CLAUDE_PROJECT_DIR = cwd;
    await announce(session, shell(HEREDOC), { cwd });
    session.write({ "web/a.js": SENT });
    await announce(session, shell(HEREDOC), { cwd, hook_event_name: "PostToolUse" });
    assert.equal(session.read("web/a.js"), isFixed ? CODE : SENT, Object.keys(others)[0]);
  }
});

test("--fix leaves the comments of a file that moved and left a link behind", () => {
  for (const [moved, to, target] of [
    ["lib/a.js", "src/b.js", "../src/b.js"],
    ["lib", "pkg", "pkg"],
  ]) {
    const project = new Scratch({ "lib/a.js": SENT, "src/other.txt": "" });
    project.git("mv", moved, to);
    fs.symlinkSync(target, project.path(moved));
    for (const stage of [[], ["-A"]]) {
      project.git("add", ...stage);
      for (const env of [{}, { GIT_DIR: ".git" }])
        assert.deepEqual([project.run(["check", "--fix"], { env }).status, project.read("lib/a.js")], [0, SENT]);
    }
  }
});

test("a command among much untracked data copies little of it, and its comment is still judged", async (t) => {
  const session = await ClaudeSession.start(t, { files: { "src/a.js": CODE } });
  for (let n = 0; n < 60; n++) session.write({ [`data/${n}.json`]: `[${`${n},`.repeat(n % 2 ? 60_000 : 400_000)}0]` });
  const insert = `find src -name '*.js' -exec sed -i '2i ${NOISE}' {} +`;
  await session.play(shell(insert, { run_in_background: true }));
  assert.ok(stateBytes(session) < 4 << 20, String(stateBytes(session)));
  await session.play({ stop: true });
  assert.deepEqual([session.read("src/a.js"), stateBytes(session) < 10_000], [isLinux ? CODE : SENT, true]);
});

test("--fix leaves a file that has hard links or a writer, and says why", () => {
  const project = new Scratch().write({ "a.js": SENT, "b.js": SENT, "c.js": SENT });
  fs.linkSync(project.path("a.js"), project.path("../twin"));
  const [writer, reader] = [fs.openSync(project.path("b.js"), "a"), fs.openSync(project.path("c.js"), "r")];
  const { status, stderr } = project.run(["check", "--fix"]);
  for (const open of [writer, reader]) fs.closeSync(open);
  assert.match(stderr, /a\.js was not fixed, since it has hard links/);
  assert.deepEqual([status, project.read("a.js"), project.read("c.js")], [1, SENT, CODE]);
  if (isLinux) assert.match(stderr, /b\.js was not fixed, since another program has it open/);
});

test("a --fix that is killed leaves whole files, and nothing beside them", async () => {
  const names = Array.from({ length: 300 }, (_, n) => `${1000 + n}.js`);
  for (let round = 0; round < 3; round++) {
    const project = new Scratch().write(Object.fromEntries(names.map((name) => [name, SENT])));
    const fixing = project.start(command, ["check", "--fix"]);
    const watcher = fs.watch(project.dir, (_, name) => name !== ".git" && fixing.child.kill("SIGKILL"));
    await fixing;
    watcher.close();
    assert.deepEqual(fs.readdirSync(project.dir).sort(), [".git", ...names]);
    assert.ok(names.every((name) => [SENT, CODE].includes(project.read(name))));
    assert.equal(project.run(["undo", "--edit"]).status, 0);
    assert.ok(names.every((name) => project.read(name) === SENT));
  }
});

test("parallel runs of keep store every entry", async () => {
  const names = Array.from({ length: 8 }, (_, n) => `${n}.js`);
  const project = new Scratch().write(Object.fromEntries(names.map((name) => [name, SENT])));
  await Promise.all(names.map((name) => project.start(command, ["keep", `${name}:2`])));
  assert.equal(project.read(".comment-judge.keep").match(/\.js: Loop/g).length, 8);
});

test("a comment that undo restored stays when it gets a neighbour", () => {
  const project = new Scratch().write({ "a.js": SENT });
  project.run(["check", "--fix"]);
  project.run(["undo", journal(project)[0].id]);
  project.write({ "a.js": SENT.replace(LOOP, `// Use each item\n${LOOP}`) }).run(["check", "--fix"]);
  assert.ok(project.read("a.js").includes(NOISE));
});

test("undo takes a path, and taking back --fix exempts nothing", () => {
  const project = new Scratch().write({ "src/a.js": SENT, "src/b.js": SENT, "c.js": SENT });
  project.run(["check", "--fix"]);
  const more = SENT.replace("use", "show").replace("start", "again");
  project.write({ "src/a.js": CODE + more }).run(["check", "--fix"]);
  const files = () => ["src/a.js", "src/b.js", "c.js"].map((file) => project.read(file));
  assert.match(project.run(["undo", "a.js"], { cwd: "src" }).stdout, /`--fix` would change these comments again/);
  assert.deepEqual(files(), [SENT + more, CODE, CODE]);
  project.run(["undo", "src"]);
  assert.deepEqual(files(), [SENT + more, SENT, CODE]);
  assert.equal(project.run(["check"]).status, 1);
  assert.match(project.write({ "d.js": CODE }).run(["undo", "d.js"]).stderr, /no comment in "d\.js" has been changed/);
});

test("undo keeps a directive that came later next to its code", () => {
  const project = new Scratch().write({ "a.js": SENT });
  project.run(["check", "--fix"]);
  const withDirective = (text) => text.replace(LOOP, `// eslint-disable-next-line curly\n${LOOP}`);
  project.write({ "a.js": withDirective(CODE) }).run(["undo", "--edit"]);
  assert.equal(project.read("a.js"), withDirective(SENT));
});

test("the base is the nearest of the trunks and the branch that this one was made from", () => {
  for (const [trunk, start] of [
    ["develop", ["checkout", "-q", "--detach"]],
    ["release/2", ["checkout", "-q", "-b", "mine"]],
    ["next", ["switch", "-q", "-c", "mine", "next"]],
  ]) {
    const project = new Scratch();
    project.git("checkout", "-q", "-b", trunk);
    project.commit({ "theirs.js": SENT }).git(...start);
    project.commit({ "mine.py": "start()\n# Increment the count\ncount += 1\n" }).run(["check", "--fix"]);
    assert.deepEqual([project.read("theirs.js"), project.read("mine.py")], [SENT, "start()\ncount += 1\n"], trunk);
  }
});

test("on a trunk, the commits that are not pushed are checked", () => {
  const project = new Scratch();
  project.git("update-ref", "refs/remotes/origin/main", "HEAD");
  assert.equal(project.commit({ "a.js": SENT }).run(["check"]).status, 1);
});

test("--staged --fix mends a file that git stores with other line ends", () => {
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  for (const [files, autocrlf] of [
    [{}, "true"],
    [{ ".gitattributes": "*.js text eol=crlf\n" }, "false"],
  ]) {
    const project = new Scratch({ ...files, "a.js": CODE });
    project.git("config", "core.autocrlf", autocrlf);
    project.write({ "a.js": crlf(SENT) }).git("add", "a.js");
    assert.equal(project.run(["check", "--staged", "--fix", "HEAD"]).status, 0);
    assert.equal(project.read("a.js"), crlf(CODE));
  }
});

test("the comments that a revert brings back are old", () => {
  const project = new Scratch({ "a.js": SENT }).commit({ "a.js": "other();\n" });
  project.git("revert", "--no-commit", "HEAD");
  for (const args of [["--staged", "HEAD"], []]) assert.equal(project.run(["check", ...args]).status, 0);
  assert.equal(project.write({ "b.py": "start()\n# Increment the count\ncount += 1\n" }).run(["check"]).status, 1);
});
