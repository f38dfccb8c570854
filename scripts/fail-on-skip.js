/**
 * A reporter for `node --test`. Some tests need Linux, so only there does a skip fail the run.
 * @param {AsyncIterable<import("node:test/reporters").TestEvent>} events
 * @returns {AsyncGenerator<string>}
 */
export default async function* failOnSkip(events) {
  for await (const event of events) {
    if (event.type !== "test:pass" && event.type !== "test:fail") continue;
    if (process.platform !== "linux" || (event.data.skip === undefined && event.data.todo === undefined)) continue;
    process.exitCode = 1;
    yield `error: "${event.data.name}" was skipped; make it run, or delete it\n`;
  }
}
