import { command, until } from "./scratch.js";

// Node cannot open a pseudo-terminal.
const RELAY = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

/** Runs our command at a pseudo-terminal, and sends each of `keys` once it has asked for one. */
export async function atTerminal(project, args, keys, env = {}) {
  const options = { env: { NO_COLOR: "1", TERM: "xterm", ...env }, input: null };
  const running = project.start("python3", ["-c", RELAY, command, ...args], options);
  const questions = () => running.output.stdout.split(",?]? ").length - 1;
  for (const [index, key] of [...keys].entries()) {
    await until(() => questions() > index || running.child.exitCode !== null, `question ${index + 1}`);
    // A key that is sent before the terminal is raw would be echoed.
    await new Promise((resolve) => setTimeout(resolve, 100));
    running.child.stdin.write(key);
  }
  const { status, stdout } = await running;
  const afterProgress = stdout.split("\x1b[2K").at(-1);
  return { status, screen: afterProgress.replaceAll("\r\n", "\n"), questions: questions() };
}
