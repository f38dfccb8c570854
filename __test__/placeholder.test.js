import assert from "node:assert/strict";
import { test } from "node:test";
import { ScriptedModel } from "../e2e/support/model.js";
import { AgentScratch, notebook } from "./support/agent.js";
import { command } from "./support/scratch.js";

const fn = (name, body) => `export function ${name}(order) {\n  return ${body};\n}\n`;
const [charge, refund] = [fn("charge", "post(order)"), fn("refund", "undo(order)")];
const PAY = `${charge}\n${refund}`;

const READ_PAY = { hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command: "cat pay.js" } };

test("every form of edit is rejected every time, with the code that it would lose", async () => {
  const gap = "// ... existing code ...\n";
  const lost = refund.replace(/^(?=.)/gm, "-");
  const cell = "def charge(o):\n    return post(o)\n";
  for (const [tool, input, host] of [
    ["Write", { file_path: "pay.js", content: `${charge}\n${gap}` }],
    ["Edit", { file_path: "pay.js", old_string: refund, new_string: gap }],
    ["MultiEdit", { file_path: "pay.js", edits: [{ old_string: refund, new_string: gap }] }],
    ...["pay.js", "b.js"].map((file) => {
      const added = `${charge}${gap}`.replace(/^(?=.)/gm, "+");
      const command = `*** Begin Patch\n*** Delete File: pay.js\n*** Add File: ${file}\n${added}*** End Patch`;
      return ["apply_patch", { command }, "codex"];
    }),
    ["NotebookEdit", { notebook_path: "a.ipynb", cell_id: "id0", new_source: `${cell}\n# ... rest unchanged` }],
    ["apply_patch", { command: `*** Begin Patch\n*** Update File: pay.js\n@@\n${lost}+${gap}*** End Patch` }, "codex"],
    [
      "apply_patch",
      { command: `*** Begin Patch\n*** Update File: pay.js\n*** Move to: b.js\n@@\n${lost}+${gap}*** End Patch` },
      "codex",
    ],
  ]) {
    const scratch = new AgentScratch({ "pay.js": PAY, "a.ipynb": notebook(`${cell}\ndef refund(o):\n    undo(o)`) });
    await scratch.hook(host ?? "claude", READ_PAY);
    for (const attempt of [1, 2, 3]) {
      const { denial = "" } = await scratch.ask(tool, input, host);
      assert.match(denial, /in place of code[\s\S]*refund/, `${tool}, attempt ${attempt}`);
    }
  }
});

test("a placeholder is known in any language, wording and position", async () => {
  const method = (name) => `    def ${name}(self):\n        return ${name}_now()\n`;
  for (const [file, before, after] of [
    ["a.py", `class A:\n${method("pay")}\n${method("refund")}`, `class A:\n${method("pay")}\n    # Other methods\n`],
    ["a.py", `def f():\n    a = refund()\n    return a\n`, "def f():\n    # ... (same as before)\n"],
    ["a.py", `def f():\n    refund()\n`, `def f():\n    """... existing implementation ..."""\n`],
    ["a.js", PAY, `${charge}\n/* refund stays the same */\n`],
    ["a.js", PAY, `${charge}\n// Refunds\n// ...\n`],
    ["a.js", PAY, `${charge}\n// The rest of the file remains unchanged\n`],
    ["a.js", PAY, `${charge}\n// ... refund and the other functions, which did not change ...\n`],
    ["a.js", PAY, `${charge}\n// Keep the existing refund function\n`],
    ["a.js", `${refund}\n${charge}`, `// [previous code]\n\n${charge}`],
    ["a.js", PAY, `${charge}\n${fn("tip", "add(5)")}${fn("tax", "add(9)")}// … rest of the code …\n`],
    [
      "a.js",
      "try {\n  pay();\n} catch {\n  refund();\n}\n",
      "try {\n  pay();\n} catch {\n  // ...existing code...\n}\n",
    ],
    ["a.js", "f({\n  a: 1,\n  refund: 2,\n});\n", "f({ a: 1 /* ...other options... */ });\n"],
    [
      "a.jsx",
      "x = <div>\n  <Pay />\n  <Refund />\n</div>;\n",
      "x = <div>\n  <Pay />\n  {/* ... rest of JSX */}\n</div>;\n",
    ],
    ["a.rs", "fn pay() {}\nfn refund() {\n    undo();\n}\n", "fn pay() {}\nfn broken( {\n// ... snip ...\n"],
    ["a.yml", "pay: 1\nrefund: 2\n", "pay: 3\n# ... rest of the config\n"],
    ["a.html", "<p>pay</p>\n<p>refund now please</p>\n", "<p>pay</p>\n<!-- rest of the page unchanged -->\n"],
    ["a.md", "# Pay\n\nAsk for a refund.\n", "# Pay\n\n<!-- remaining sections unchanged -->\n"],
    ["a.go", "package a\r\n\r\nfunc refund() {}\r\n", "package a\r\n\r\n// ... 其余代码保持不变 ...\r\n"],
  ]) {
    const { denial } = await new AgentScratch({ [file]: before }).ask("Write", { file_path: file, content: after });
    assert.match(denial ?? "", /in place of code[\s\S]*\n {4}.*refund/i, after);
  }
});

test("an edit that loses no code where the comment stands is not rejected", async () => {
  const scratch = new AgentScratch({ "pay.js": PAY });
  for (const content of [
    `${PAY}\n// ... more code here ...\n`,
    `${refund}\n${charge}\n// ... rest of the code unchanged ...\n`,
    `${fn("charge", "post(order, 1)")}\n// ... existing code ...\n${refund}`,
    `// ... existing imports ...\n${charge}`,
    `${charge}\n// Refunds stay unchanged because the bank handles them.\n`,
  ]) {
    assert.equal(await scratch.written("pay.js", content), content);
  }
});

test("another loss is rejected anew, and `suggest` only warns", async () => {
  const scratch = new AgentScratch({ "pay.js": PAY });
  const send = (content) =>
    scratch.ask("Write", { file_path: "pay.js", content: `${content}// ... existing code ...\n` });
  assert.match((await send(charge)).denial, /refund/);
  assert.match((await send("")).denial, /charge/);
  scratch.env.COMMENT_JUDGE_MODE = "suggest";
  const { denial, warning } = await send(fn("tip", "1"));
  assert.equal(denial, undefined);
  assert.match(warning, /placeholder/);
});

test("no model sees a placeholder, and no command removes it", async (t) => {
  const model = await ScriptedModel.start(t);
  const text = `${charge}\n// ... rest of the code unchanged ...\n`;
  const scratch = new AgentScratch({ "pay.js": PAY }).useModel(model).write({ "pay.js": text });
  const run = (...args) => scratch.start(command, args);
  const check = await run("check", "--fix", "--format", "json");
  assert.deepEqual([check.status, JSON.parse(check.stdout).comments.map(({ line }) => line)], [1, [5]]);
  await run("audit", "--all", "--fix");
  assert.equal(await scratch.written("new.js", text), text);
  assert.deepEqual([scratch.read("pay.js"), model.judgeRequests.length], [text, 0]);
});

test("a rejection quotes only a file that the agent has read, and masks it", async () => {
  const text = 'export const password = "plumCanary9";\nexport function quinceCanary() {\n  return 1;\n}\n';
  const command =
    "*** Begin Patch\n*** Delete File: pay.js\n*** Add File: pay.js\n+// ... existing code ...\n*** End Patch";
  const scratch = new AgentScratch({ "pay.js": text });
  const unread = await scratch.ask("apply_patch", { command }, "codex");
  assert.match(unread.denial, /replaces 3 lines; read the file first/);
  assert.doesNotMatch(unread.denial, /Canary/);
  await scratch.hook("codex", READ_PAY);
  const read = await scratch.ask("apply_patch", { command }, "codex");
  assert.match(read.denial, /quinceCanary/);
  assert.doesNotMatch(read.denial, /plumCanary/);
});
