import assert from "node:assert/strict";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";

const NOISE = "// Loop over the items\n";
const REASON = "// The bank rejects over 50 rows.\n";
const loop = (name = "use") => `for (const item of items) ${name}(item);\n`;
const write = (file_path, content) => ({ tool: "Write", input: { file_path, content } });
const edit = (file_path, old_string, new_string) => ({ tool: "Edit", input: { file_path, old_string, new_string } });
const shell = (command) => ({ tool: "Bash", input: { command }, run: true });
const BY_TURN = { ".comment-judge.toml": 'when = "turn"\n' };
const REMOVING = { action: "remove", target: "Loop" };

test("a comment is judged however the command writes it", async (t) => {
  const old = `start();\n${loop()}`;
  for (const command of [
    `printf '%s\\n' 'start();' '// Loop over the items' '${loop().trim()}' > src/a.js`,
    "cd src && sed -i '2i \\/\\/ Loop over the items' a.js",
    "find src -name '*.js' -exec sed -i '2i // Loop over the items' {} +",
    `node -e "f='src/a.js';fs.writeFileSync(f,fs.readFileSync(f,'utf8').replace('for','// Loop over the items\\nfor'))"`,
    `node -e "for(n of fs.readdirSync('src'))fs.writeFileSync(f='src/'+n,fs.readFileSync(f,'utf8').replace('for','// Loop over the items\\nfor'))"`,
  ]) {
    const session = await ClaudeSession.start(t, { files: { "src/a.js": old } });
    const { said } = await session.play(shell(command));
    assert.equal(session.read("src/a.js"), old, command);
    assert.match(said, /src\/a\.js:2 removed `\/\/ Loop over the items`/, command);
  }
});

test("a comment that a command only quotes, copies or moves stays", async (t) => {
  for (const [command, file] of [
    ["cp a.js b.js && grep -n '// Loop over the items' b.js", "b.js"],
    ["mv a.js b.js # Loop over the items", "b.js"],
    ["sed -i '\\|// Loop over the items|{n;s/use/show/}' a.js", "a.js"],
    ["find . -name '*.js' -exec sed -i '\\|// Loop over the items|{n;s/use/show/}' {} +", "a.js"],
  ]) {
    const session = (await ClaudeSession.start(t)).write({ "a.js": NOISE + loop() });
    assert.equal((await session.play(shell(command))).said, "", command);
    assert.ok(session.read(file).startsWith(NOISE), command);
  }
});

test("by turn, edits pass unchanged, one call judges them, and the agent hears of it with the next prompt", async (t) => {
  const session = await ClaudeSession.start(t, { files: BY_TURN, judge: REMOVING });
  await session.play(write("a.js", NOISE + loop()));
  await session.play({ tool: "Read", input: { file_path: "a.js" } });
  await session.play(edit("a.js", NOISE + loop(), `${NOISE}${loop("show")}${REASON}send(rows);\n`));
  await session.play(shell(`cat > b.js <<'EOF'\n${NOISE}${loop("other")}EOF`));
  await session.play(shell("echo 'last();' >> b.js"));
  assert.deepEqual([session.read("b.js"), session.requests.length], [`${NOISE}${loop("other")}last();\n`, 0]);

  assert.match((await session.play({ stop: true })).said, /^comment-judge: 2 comments removed in .*$/);
  assert.deepEqual(
    [session.read("a.js"), session.read("b.js"), session.requests.length],
    [`${loop("show")}${REASON}send(rows);\n`, `${loop("other")}last();\n`, 1],
  );
  assert.match((await session.play({ say: "Go on" })).said, /a\.js:1 removed[\s\S]*b\.js:1 removed/);
  assert.equal((await session.play({ stop: true })).said, "");
  assert.equal(session.requests.length, 1);
});

test("by turn, an interrupted turn's comments wait, and a file that someone else changed is left alone", async (t) => {
  const session = await ClaudeSession.start(t, { files: BY_TURN });
  await session.play(write("a.js", NOISE + loop()));
  await session.play(write("b.js", NOISE + loop("other")));
  await session.play({ person: "echo 'mine();' >> b.js", say: "Stop there" });
  await session.play({ stop: true });
  assert.deepEqual([session.read("a.js"), session.read("b.js")], [loop(), `${NOISE}${loop("other")}mine();\n`]);
});

test("by turn, comments are fixed before the agent commits them, and a placeholder still stops its edit", async (t) => {
  const code = "function a() {\n  return 1;\n}\nfunction b() {\n  return 2;\n}\n";
  const session = await ClaudeSession.start(t, { files: { ...BY_TURN, "old.js": code } });
  await session.play(write("a.js", NOISE + loop()));
  await session.play(shell("git add -A"));
  await session.play(shell("git commit -qm Add"));
  assert.equal(session.git("show", "HEAD:a.js"), loop().trim());
  assert.ok((await session.play(write("old.js", "start();\n// ... rest of the code unchanged ...\n"))).denied);
});

test("triage spares the call for short, clear comments, and sends them along with any other", async (t) => {
  const session = await ClaudeSession.start(t, { judge: { action: "keep" } });
  session.env.COMMENT_JUDGE_TRIAGE = "true";
  await session.play(write("a.js", `${NOISE}${loop()}\n${REASON}send(rows);\n`));
  assert.deepEqual([session.read("a.js").includes("Loop"), session.requests.length], [false, 0]);
  const doubted = "// Changed this from five, since the server caps it.\n";
  const long = `// ${"The bank must never get a row twice, because it would charge the card again. ".repeat(2)}\n`;
  for (const [index, comment] of [doubted, long].entries()) {
    await session.play(write(`b${index}.js`, `// Loop over the ${index} items\n${loop("b")}${comment}send(3);\n`));
    assert.match(session.requests[index], /"comment\\":\\"\/\/ Loop/);
  }
});

test("past maxCalls the built-in judge answers, and says so once", async (t) => {
  const session = await ClaudeSession.start(t, {
    files: { ".comment-judge.toml": "maxCalls = 1\n" },
    judge: { action: "keep" },
  });
  const said = [];
  for (const name of ["a", "b", "c"])
    said.push(
      (
        await session.play(
          write(`${name}.js`, `// Loop over the ${name}s\nfor (const ${name} of ${name}s) use(${name});\n`),
        )
      ).said,
    );
  assert.deepEqual(
    [said.map((text) => text.includes("`maxCalls`")), session.requests.length],
    [[false, true, false], 1],
  );
  assert.deepEqual([session.read("a.js").includes("Loop"), session.read("c.js").includes("Loop")], [true, false]);
});

test("when the model fails, sure removals apply and nothing is rejected, unless the project has written rules", async (t) => {
  const rest = `${loop()}// Fixed the bug from last week: the gateway retries on timeout.\ncharge();\n`;
  for (const [files, expected] of [
    [{ "AGENTS.md": "Use pnpm.\n" }, rest],
    [{ "AGENTS.md": "Use pnpm.\n\nComment every loop.\n" }, NOISE + rest],
    [{ ".comment-judge.md": "Be lenient.\n" }, NOISE + rest],
  ]) {
    const session = await ClaudeSession.start(t, { files, judge: { action: "keep", status: 401 } });
    const { said } = await session.play(write("a.js", NOISE + rest));
    assert.deepEqual([session.read("a.js"), said.match(/written unjudged/g).length], [expected, 1]);
    assert.doesNotMatch(session.requests.join(), /pnpm/);
  }
});

test("a session starts with the policy in force, unless brief is off", async (t) => {
  const session = await ClaudeSession.start(t, { files: { ".comment-judge.toml": "maxWords = 33\n" } });
  const start = (env) => session.hook("codex", { hook_event_name: "SessionStart" }, env);
  assert.match((await start()).hookSpecificOutput.additionalContext, /At most 33 words/);
  assert.deepEqual(await start({ COMMENT_JUDGE_BRIEF: "false" }), {});
});

test("an edit that matches through curly quotes or mixed line ends is judged", async (t) => {
  const files = { "curly.js": "// Says “hi”.\nsay();\n", "mixed.js": "a();\r\nb();\nc();\n" };
  const session = await ClaudeSession.start(t, { files });
  for (const [file, old_string] of [
    ["curly.js", '// Says "hi".\nsay();\n'],
    ["mixed.js", "a();\nb();\nc();\n"],
  ]) {
    const tool_input = { file_path: session.path(file), old_string, new_string: old_string + NOISE + loop() };
    const answer = await session.hook("claude", { hook_event_name: "PreToolUse", tool_name: "Edit", tool_input });
    assert.ok(answer.hookSpecificOutput.updatedInput.new_string.endsWith(`();\n${loop()}`), file);
  }
});
