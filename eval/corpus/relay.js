// Stands in for a model that cannot be reached: requests go out as files, and answers come back as files.
//
//   node eval/corpus/relay.js <folder> <port>
//
// A request is written to <id>.request.json. Until <id>.answer.json holds its verdicts, every comment is kept.
import { createHash } from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

const [folder, port] = process.argv.slice(2);
if (!port) {
  console.error("usage: relay.js <folder> <port>");
  process.exit(2);
}
fs.mkdirSync(folder, { recursive: true });

/** @param {string} system @param {string} prompt @returns {string} */
function answerTo(system, prompt) {
  const stem = path.join(folder, createHash("sha256").update(prompt).digest("hex").slice(0, 10));
  if (fs.existsSync(`${stem}.answer.json`)) return fs.readFileSync(`${stem}.answer.json`, "utf8");
  /** @type {{ comments: { id: string }[] }} */
  const asked = JSON.parse(prompt);
  fs.writeFileSync(`${stem}.request.json`, JSON.stringify({ system, prompt: asked }));
  return JSON.stringify({ verdicts: asked.comments.map(({ id }) => ({ id, action: "keep", reason: "Unanswered." })) });
}

http
  .createServer(async (request, response) => {
    const { messages } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const content = answerTo(messages[0].content, messages.at(-1).content);
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] }));
  })
  .listen(Number(port), "127.0.0.1");
