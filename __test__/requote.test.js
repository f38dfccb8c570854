import assert from "node:assert/strict";
import { test } from "node:test";
import { ClaudeSession } from "./support/claude-session.js";

const NOISE = "  // Return the receipt\n";
const BLOCK = "  /*\n   * Return the receipt\n   */\n";
const RETURN = "  return receipt(r);\n";
const fn = (name, comment) => `function ${name}(r) {\n  ${name}ed(r);\n${comment}${RETURN}}\n`;

/** A session in which `sent` was written, and lost its comments. */
async function afterWriting(t, sent) {
  const session = await ClaudeSession.start(t, { judge: { action: "remove", target: "Return" } });
  await session.play({ tool: "Write", input: { file_path: "a.js", content: sent } });
  assert.doesNotMatch(session.read("a.js"), /Return/);
  return session;
}

/** The call as we amend it. `undefined` where it is left for the host to refuse. */
async function amended(session, host, tool_name, tool_input) {
  const event = { hook_event_name: "PreToolUse", tool_name, tool_use_id: "next", turn_id: "turn", tool_input };
  return (await session.hook(host, event)).hookSpecificOutput?.updatedInput;
}

async function edit(t, sent, old_string, new_string, replace_all = false) {
  const session = await afterWriting(t, sent);
  const input = { file_path: session.path("a.js"), old_string, new_string, replace_all };
  const used = await amended(session, "claude", "Edit", input);
  return used && [used.old_string, used.new_string];
}

async function patch(t, sent, hunk) {
  const whole = (body) => `*** Begin Patch\n${body}*** End Patch`;
  const session = await ClaudeSession.start(t, { judge: { action: "remove", target: "Return" } });
  const adding = { command: whole(`*** Add File: a.js\n${sent.replace(/.*\n/g, "+$&")}`) };
  const tool_input = await amended(session, "codex", "apply_patch", adding);
  session.write({ "a.js": [...tool_input.command.matchAll(/^\+(.*\n)/gm)].map((line) => line[1]).join("") });
  const ended = { tool_name: "apply_patch", tool_use_id: "next", turn_id: "turn", tool_input, tool_response: "" };
  await session.hook("codex", { hook_event_name: "PostToolUse", ...ended });
  const used = await amended(session, "codex", "apply_patch", { command: whole(`*** Update File: a.js\n${hunk}`) });
  return used?.command.split("a.js\n")[1].replace("*** End Patch", "");
}

test("a corrected quote takes no part of a line out of the new text", async (t) => {
  const sent = fn("post", NOISE);
  const quote = `  posted(r);\n${NOISE.trimEnd()}`;
  assert.deepEqual(await edit(t, sent, quote, `${quote} twice\n  log(r);`), [
    "  posted(r);",
    "  posted(r);\n  log(r);",
  ]);
  assert.deepEqual(await edit(t, sent, NOISE + RETURN, `  if (r) {\n  ${NOISE}  ${RETURN}  }\n`), [
    RETURN,
    `  if (r) {\n  ${RETURN}  }\n`,
  ]);
});

test("a corrected quote reaches no place that never had the comment", async (t) => {
  const [one, both] = [fn("check", "") + fn("post", NOISE), fn("check", NOISE) + fn("post", NOISE)];
  assert.equal(await edit(t, one, NOISE + RETURN, "  return null;\n", true), undefined);
  assert.deepEqual(await edit(t, both, NOISE + RETURN, "  return null;\n", true), [RETURN, "  return null;\n"]);
  const change = `-${RETURN}+  return null;\n`;
  assert.equal(await patch(t, one, `@@\n ${NOISE}${change}`), undefined);
  assert.equal(await patch(t, one, `@@\n ${NOISE}+  log(r);\n`), undefined);
  assert.equal(await patch(t, one, `@@\n   posted(r);\n ${NOISE}${change}`), `@@\n   posted(r);\n${change}`);
  assert.equal(await patch(t, one, `@@ function post(r) {\n ${NOISE}${change}`), `@@ function post(r) {\n${change}`);
});

test("an edit inside a comment that is gone writes no half of it", async (t) => {
  const [sent, end] = [fn("post", BLOCK), "   */\n"];
  assert.equal(
    await edit(t, sent, `   * Return the receipt\n${end}${RETURN}`, `   * Done\n${end}${RETURN}`),
    undefined,
  );
  assert.deepEqual(await edit(t, sent, end + RETURN, `${end}  return null;\n`), [RETURN, "  return null;\n"]);
  assert.equal(await patch(t, sent, `@@\n   /*\n-   * Return the receipt\n+   * Done\n ${end} ${RETURN}`), undefined);
  assert.equal(await patch(t, sent, `@@\n+   * Done\n ${end} ${RETURN}`), undefined);
  assert.equal(await patch(t, sent, `@@\n ${end}-${RETURN}+  return null;\n`), `@@\n-${RETURN}+  return null;\n`);
});
