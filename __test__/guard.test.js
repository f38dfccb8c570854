import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { blocked, codeIn, Guarded, patch, rule, warned } from "./guard-support.js";

test("without a rules file nothing is blocked and nothing is written", async () => {
  const project = new Guarded();
  assert.deepEqual(await project.bash("sudo rm -rf src"), {});
  assert.equal(fs.existsSync(project.folder), false);
});

test("L1 blocks, L2 records, L3 warns, and only active rules apply", async () => {
  const project = new Guarded([rule("always")]);
  assert.match(blocked(await project.bash("touch a")), /L1 rule r "A rule"\. Ask first\.[\s\S]*confirm \w{5}/);
  project.rules([rule("always", { intercept_level: "L2" })]);
  assert.deepEqual(await project.bash("touch a"), {});
  project.rules([rule("always", { intercept_level: "L3" })]);
  const answer = await project.bash("touch a");
  assert.match(warned(answer), /L3 rule r.*Ask first\./);
  assert.equal(answer.hookSpecificOutput.permissionDecision, undefined);
  project.rules(["disabled", "archived", "review_needed"].map((status) => rule("always", { status })));
  assert.deepEqual(await project.bash("touch a"), {});
  assert.deepEqual(
    project.hits().map(({ decision, rules }) => [decision, rules]),
    [
      ["block", ["r"]],
      ["allow", ["r"]],
      ["warn", ["r"]],
      ["allow", []],
    ],
  );
});

test("a trigger's tools cover each host's equivalents", async () => {
  const added = patch("*** Add File: a.txt", "+a");
  const calls = {
    write: ["claude", "Write", { file_path: "a.txt", content: "a" }],
    edit: ["claude", "MultiEdit", { file_path: "a.txt", edits: [{ old_string: "a", new_string: "b" }] }],
    notebook: ["claude", "NotebookEdit", { notebook_path: "a.ipynb", new_source: "a" }],
    patch: ["codex", "apply_patch", { command: added }],
    shellPatch: ["codex", "Bash", { command: `apply_patch <<'EOF'\n${added}\nEOF` }],
    powershell: ["claude", "PowerShell", { command: "dir" }],
    fetch: ["claude", "WebFetch", { url: "text" }],
  };
  const covered = {
    write: ["write", "patch", "shellPatch"],
    edit: ["edit", "notebook", "patch", "shellPatch"],
    bash: ["shellPatch", "powershell"],
    webfetch: ["fetch"],
    "*": Object.keys(calls),
  };
  for (const [tool, expected] of Object.entries(covered)) {
    const project = new Guarded([rule("always", {}, [tool])]);
    const stopped = [];
    for (const [name, [host, ...call]] of Object.entries(calls))
      if (blocked(await project.before(...call, host))) stopped.push(name);
    assert.deepEqual(stopped, expected, tool);
  }
});

test("dangerous_command and sudo read commands, not quoted text", async () => {
  const project = new Guarded([rule("dangerous_command"), rule("sudo", { id: "s" })]);
  assert.match(blocked(await project.bash("ls && sh -c 'git reset --hard'")), /rule r.*`git reset --hard` destroys/);
  assert.match(blocked(await project.before("PowerShell", { command: "Remove-Item -Recurse -Force src" })), /destroys/);
  assert.match(blocked(await project.bash("echo a | /usr/bin/sudo tee b")), /rule s.*raises privileges/);
  for (const command of ["git commit -m 'sudo rm -rf /'", "rm -rf node_modules dist"])
    assert.deepEqual(await project.bash(command), {});
});

test("cross_file_or_delete fires on a deletion, a move, or a second file since the user spoke", async () => {
  const project = new Guarded([rule("cross_file_or_delete")]);
  await project.say("Fix a");
  for (const command of ["rm old.txt", "mv a.txt b.txt", "sed -i s/a/b/ *.txt"])
    assert.ok(blocked(await project.bash(command)), command);
  assert.ok(
    blocked(
      await project.before(
        "apply_patch",
        { command: patch("*** Add File: x", "+x", "*** Add File: y", "+y") },
        "codex",
      ),
    ),
  );
  assert.deepEqual(
    [await project.writes("a.txt"), await project.bash("make > /tmp/make.log"), await project.writes("./a.txt")],
    [{}, {}, {}],
  );
  assert.match(blocked(await project.writes("b.txt")), /changes b\.txt as well as a\.txt/);
  assert.ok(blocked(await project.writes("b.txt")));
  await project.say("Now the others");
  const parallel = await Promise.all(["c.txt", "d.txt", "e.txt"].map((file) => project.writes(file)));
  assert.equal(parallel.filter(blocked).length, 2);
});

test("unread_file fires on an existing file that the session has neither read nor written", async () => {
  const project = new Guarded([rule("unread_file")]).write({ "a.txt": "", "b.txt": "", "c.md": "", "d.txt": "" });
  assert.match(blocked(await project.writes("a.txt")), /has not read a\.txt/);
  assert.ok(blocked(await project.bash("sed -i s/a/b/ *.md")));
  assert.deepEqual(await project.writes("new.txt"), {});
  project.write({ "new.txt": "" });
  await project.after("Write", { file_path: "new.txt", content: "" });
  await project.after("Read", { file_path: project.path("a.txt") });
  await project.after("Bash", { command: "sed -n 1,9p b.txt; cat *.md" });
  for (const file of ["new.txt", "a.txt", "b.txt", "c.md"]) assert.deepEqual(await project.writes(file), {}, file);
  assert.ok(blocked(await project.writes("d.txt")));
  project.event.session_id = "another";
  assert.ok(blocked(await project.writes("a.txt")));
});

test("uncertainty_signal reads only the agent's latest message", async () => {
  const project = new Guarded([rule("uncertainty_signal")]);
  project.talk(["user", "Fix it"], ["assistant", "I'm not sure which port it uses."]);
  assert.match(blocked(await project.writes("a.txt")), /says "not sure"/);
  project.talk(["assistant", "I guess so."], ["user", "Maybe check"], ["assistant", "The config sets port 80."]);
  assert.deepEqual(await project.bash("echo maybe"), {});
});

test("a confirmation lets that call, in that folder, through once", async () => {
  const project = new Guarded([rule("always")]).write({ "sub/a": "" });
  const code = codeIn(await project.bash("touch a"));
  project.talk(["assistant", `confirm ${code}`]);
  await project.say(`<task-notification>confirm ${code}`);
  assert.ok(blocked(await project.bash("touch a")));
  await project.say(`confirm ${code}`);
  assert.ok(blocked(await project.bash("touch b")));
  project.event.cwd = project.path("sub");
  assert.ok(blocked(await project.bash("touch a")));
  project.event.cwd = project.dir;
  assert.deepEqual(await project.bash("touch a"), {});
  assert.equal(project.hits().at(-1).decision, "confirmed");
  assert.notEqual(codeIn(await project.bash("touch a")), code);
});

test("a confirmed patch in Codex's shell also passes the hook nested in it", async () => {
  const project = new Guarded([rule("always")]);
  const text = patch("*** Add File: a.txt", "+a");
  const outer = () => project.before("Bash", { command: `apply_patch <<'EOF'\n${text}\nEOF` }, "codex");
  const nested = () => project.before("apply_patch", { command: text }, "codex");
  await project.say(`confirm ${codeIn(await outer())}`);
  assert.deepEqual([await outer(), await nested()], [{}, {}]);
  assert.ok(blocked(await nested()));
});

test("the agent cannot change the guard unconfirmed, with rules or before there are any", async () => {
  for (const project of [new Guarded([]), new Guarded()]) {
    const changes = [
      "echo {} > ~/.tamer/rules.json",
      "cd ~/.tamer && rm rules.json",
      "mv $HOME/.tamer /tmp/x",
      "python3 fix.py ~/.tamer/rules.json",
      "comment-judge guard init",
      "comment-judge --verbose guard rules disable r",
      "npx -y comment-judge@latest guard remember x",
      "/opt/bin/comment-judge guard rules disable r",
      "node bin/comment-judge.js guard rules archive r",
      "sh -c 'comment-judge guard remember -- --help'",
      "comment-judge guard remember x --command --help",
    ];
    const others = [
      "cat ~/.tamer/rules.json && make",
      "cp ~/.tamer/rules.json copy.json",
      "comment-judge guard rules",
      "comment-judge -v guard rules",
      "comment-judge guard remember --help",
      "npx comment-judge guard test 'rm ~/.tamer/rules.json'",
      "echo comment-judge guard init",
      "git commit -m 'Edit ~/.tamer/rules.json'",
    ];
    for (const command of changes)
      assert.match(blocked(await project.bash(command)) ?? "", /Only the user can change the guard/, command);
    for (const command of others) assert.deepEqual(await project.bash(command), {}, command);
    await project.say(`confirm ${codeIn(await project.writes(project.file))}`);
    assert.deepEqual(await project.writes(project.file), {});
  }
});

test("rules kept behind a link are protected at their real place", async () => {
  const project = new Guarded([]);
  fs.renameSync(project.file, project.path("dotfile.json"));
  fs.symlinkSync(project.path("dotfile.json"), project.file);
  assert.ok(blocked(await project.writes("dotfile.json")));
  fs.rmSync(project.path("dotfile.json"));
  assert.match((await project.bash("ls")).systemMessage, /leads nowhere/);
});

test("a rules file as people save it reads the same as a clean one", async () => {
  const clean = JSON.stringify({ rules: [rule("sudo")] }, null, 2);
  const saved =
    `\ufeff// mine\n${clean.replace('"L1"', '"l1" /* block */').replace('"active"', '"Active",')}`.replaceAll(
      "\n",
      "\r\n",
    );
  const listings = [];
  for (const text of [clean, saved, Buffer.from(saved, "utf16le")]) {
    const project = new Guarded(text);
    assert.ok(blocked(await project.bash("sudo ls")));
    assert.deepEqual(await project.bash("touch a"), {});
    listings.push(project.run(["guard", "rules"]).stdout);
  }
  assert.deepEqual(new Set(listings), new Set(['r "A rule": active, L1, sudo on *\n    Ask first.\n']));
});

test("a broken file gives way to its last good copy, with a warning", async () => {
  const project = new Guarded([rule("sudo")]);
  await project.bash("ls");
  project.rules('{\n  "rules": [}');
  const answer = await project.bash("touch a");
  assert.equal(blocked(answer), undefined);
  assert.match(answer.systemMessage, /line 2, column 13.*last good copy/);
  assert.ok(blocked(await project.bash("sudo ls")));
  assert.match((await project.say("Go on")).systemMessage, /last good copy/);
});

test("a broken file with no good copy blocks changes and names the fault", async () => {
  const pretty = (entry) => JSON.stringify({ rules: [entry] }, null, 1);
  const faults = [
    ['{"rules": [{} {}]}', /line 1, column 1\d/],
    ["", /line 1, column 1: the file is empty/],
    ['{"rule": []}', /no `rules`/],
    ["[".repeat(9999), /nesting/],
    [pretty(rule("sudoo")), /line 10, column 18: rule r: unknown condition "sudoo"/],
    [pretty(rule("sudo", { intercept_level: "L4" })), /unknown level "L4"/],
  ];
  for (const [text, fault] of faults) {
    const project = new Guarded(text);
    assert.match(blocked(await project.writes("a.txt")), fault);
    assert.equal(blocked(await project.bash("git status && comment-judge guard rules")), undefined);
    const { status, stderr } = project.run(["guard", "rules"]);
    assert.equal(status, 2);
    assert.match(stderr, fault);
  }
});

test("a fault in a rule that does not apply is only a warning, given once", async () => {
  const project = new Guarded([rule("later", { status: "disabled" }), rule("always", { status: "actve" })]);
  assert.match((await project.bash("touch a")).systemMessage, /unknown condition "later"[\s\S]*unknown status "actve"/);
  assert.deepEqual(await project.bash("touch a"), {});
});

test("hits are private, masked and rotated", async () => {
  const project = new Guarded([rule("sudo")]);
  const file = `${project.folder}/hits.jsonl`;
  fs.writeFileSync(file, '{"tool":"bash","action":"blocked","rule_name":"Old","timestamp":"then"}\n'.repeat(40_000), {
    mode: 0o644,
  });
  await project.bash("sudo API_TOKEN=hunter2hunter2 deploy");
  await project.before("mcp__db__login", { password: "swordfish" });
  assert.doesNotMatch(project.read(file), /hunter2|swordfish/);
  assert.equal(project.hits().length, 2);
  for (const name of ["hits", "hits.1"])
    assert.equal(fs.statSync(`${project.folder}/${name}.jsonl`).mode & 0o777, 0o600);
  assert.match(
    project.run(["guard", "hits", "-n", "3"]).stdout,
    /^then +blocked +bash +\(Old\)\n20.*Z +block +Bash +sudo API_TOKEN=\[masked\].*raises privileges\)\n.*allow.*\n$/,
  );
  assert.equal(JSON.parse(project.run(["guard", "hits", "--blocked", "--json"]).stdout).length, 1);
});

test("guard init writes starter rules once, and guard test explains without running or recording", () => {
  const project = new Guarded();
  assert.match(project.run(["guard", "test", "git reset --hard"]).stdout, /guard is off[\s\S]*Destroys/);
  assert.equal(project.run(["guard", "init"]).status, 0);
  const [dangerous, harmless] = ["git reset --hard", "touch made"].map((command) =>
    project.run(["guard", "test", command]),
  );
  assert.deepEqual([dangerous.status, harmless.status], [1, 0]);
  assert.match(dangerous.stdout, /^Blocked[\s\S]*rule_001/);
  assert.deepEqual([project.read("made"), project.hits()], [undefined, []]);
  project.rules("// mine\n{}");
  assert.match(project.run(["guard", "init"]).stdout, /left alone/);
  assert.equal(project.read(project.file), "// mine\n{}");
});

test("changes from the terminal keep comments, line ends and unknown fields, also in parallel", async () => {
  const project = new Guarded(
    `\ufeff// mine\n${JSON.stringify({ extra: 1, rules: [rule("sudo", { salience: 0.5 })] }, null, 2)}`.replaceAll(
      "\n",
      "\r\n",
    ),
  );
  const original = project.read(project.file);
  assert.equal(project.run(["guard", "rules", "archive", "r"]).status, 0);
  assert.equal(project.read(project.file), original.replace('"active"', '"archived"'));
  const sayings = ['Say "no" \\ */', "Two", "Three", "Four", "four"];
  await Promise.all(
    sayings.map((text) => project.command("guard", "remember", text, "--level", "l2", "--tool", "bash")),
  );
  assert.doesNotMatch(project.read(project.file), /[^\r]\n/);
  const { extra, rules } = JSON.parse(project.read(project.file).replace("\ufeff// mine", ""));
  assert.deepEqual(
    [extra, rules[0].salience, rules.map(({ id }) => id)],
    [1, 0.5, ["r", "rule_001", "rule_002", "rule_003", "rule_004"]],
  );
  assert.ok(rules.some(({ instruction, intercept_level }) => instruction === sayings[0] && intercept_level === "L2"));
  assert.match(
    project.run(["guard", "rules", "disable", "nope"]).stderr,
    /no rule or judge has the id "nope"\nhelp: the ids are: r, rule_001/,
  );
  assert.match(project.run(["guard", "remember", "x", "--condition", "often"]).stderr, /unknown condition "often"/);
  project.rules("{ broken");
  assert.match(project.run(["guard", "remember", "x"]).stderr, /line 1, column 3.*\nhelp: mend/);
  assert.equal(project.read(project.file), "{ broken");
});
