import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import ts from "typescript";

/**
 * `null` where the parser finds a syntax error. `comments` holds line numbers, if the parser gives them.
 * @typedef {{ code: string, comments?: number[] } | null} Reading
 */
/** @typedef {(name: string, texts: string[]) => Reading[]} Parser */

const CAPTURE = /** @type {const} */ ({ encoding: "utf8", maxBuffer: 1 << 30 });

/** @type {(program: string, args: string[]) => string} */
export const outputOf = (program, args) => execFileSync(program, args, CAPTURE).trim();

/** @returns {string} */
export function pythonLibrary() {
  return outputOf("python3", ["-c", "import os; print(os.path.dirname(os.__file__))"]);
}

/**
 * Asks a program that takes a JSON line for each text, and answers with one.
 * @type {(program: string, args: string[], texts: string[]) => Reading[]}
 */
function ask(program, args, texts) {
  const input = texts.map((text) => `${JSON.stringify(text)}\n`).join("");
  const output = execFileSync(program, args, { ...CAPTURE, input });
  return output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** @type {Parser} */
export const python = (_name, texts) =>
  ask("python3", ["-X", "utf8", path.join(import.meta.dirname, "python.py")], texts);

/** @type {Parser} */
export const ruby = (_name, texts) =>
  ask("ruby", ["-Ku", "--disable-gems", path.join(import.meta.dirname, "syntax_tree.rb")], texts);

/** @type {string | undefined} */
let scratch;

/** @type {(name: string) => string} */
function inScratch(name) {
  if (scratch === undefined) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "agreement-"));
    process.on("exit", () => fs.rmSync(folder, { recursive: true }));
    scratch = folder;
  }
  return path.join(scratch, name);
}

/** @type {Parser} */
export function go(_name, texts) {
  const program = inScratch("tokens");
  if (!fs.existsSync(program)) outputOf("go", ["build", "-o", program, path.join(import.meta.dirname, "tokens.go")]);
  return ask(program, [], texts);
}

/**
 * A program that prints the code of the file named last, as it read it, to either stream.
 * @param {string} program
 * @param {string[]} args
 * @returns {Parser}
 */
function printer(program, args) {
  return (name, texts) =>
    texts.map((text) => {
      fs.writeFileSync(inScratch(name), text);
      const env = { PATH: process.env.PATH, HOME: inScratch("."), PERL_HASH_SEED: "0" };
      const printed = spawnSync(program, [...args, name], { ...CAPTURE, cwd: inScratch("."), env });
      if (printed.error) throw printed.error;
      return printed.status === 0 ? { code: printed.stdout || printed.stderr } : null;
    });
}

/**
 * `--pretty-print` parses a script and prints it without running any of it.
 * @type {Parser}
 */
export function bash(name, texts) {
  // In a function, since at the top level it prints an empty line where a comment stood.
  const scripts = texts.map((text) => `script() {\n:\n${text}\n}\n`);
  return printer("bash", ["--pretty-print", "-O", "extglob"])(name, scripts);
}

/** Compiling Perl runs its `use` and `BEGIN`, so give it only code that you trust. */
export const perl = printer("perl", ["-X", "-MO=-qq,Deparse"]);

export const ocaml = printer("ocamlc", ["-stop-after", "parsing", "-w", "-a", "-dsource"]);

export const erlang = printer("erl", [
  "-noshell",
  "-eval",
  `{ok, Bytes} = file:read_file(hd(init:get_plain_arguments())),
   {ok, Tokens, _} = erl_scan:string(unicode:characters_to_list(Bytes)),
   io:write([setelement(2, Token, 0) || Token <- Tokens]), halt().`,
  "-extra",
]);

export const julia = printer("julia", [
  "-O0",
  "-e",
  `bare(node::Expr) = "($(node.head) $(join(map(bare, node.args), ' ')))"
   bare(node::QuoteNode) = ":" * bare(node.value)
   bare(node) = node isa LineNumberNode ? "" : repr(node)
   print(bare(Meta.parseall(read(ARGS[1], String))))`,
]);

export const ini = printer("python3", [
  "-c",
  `import configparser, sys
reader = configparser.RawConfigParser(strict=False, allow_no_value=True)
reader.read_string("[top]\\n" + open(sys.argv[1]).read())
print({name: dict(section) for name, section in reader.items()})`,
]);

/**
 * What the preprocessor leaves once it has joined lines and dropped comments. Directives and built-in macros are
 * respelled as plain tokens first, so that no header is needed and every branch of an `#if` counts.
 * @type {Parser}
 */
export function gcc(_name, texts) {
  return texts.map((text) => {
    const input = text.replaceAll("#", "@").replace(/__|_Pragma/g, (name) => `$${name}$`);
    const args = ["-E", "-P", "-w", "-undef", "-nostdinc", "-std=gnu2x", "-x", "c", "-"];
    const left = spawnSync("gcc", args, { ...CAPTURE, input });
    if (left.error) throw left.error;
    return left.status === 0 ? { code: left.stdout.split("\n").map(significantIn).join("") } : null;
  });
}

const C_TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$]+|[-+*/%&|^<>=!]+|\S/g;

/**
 * Spaces between tokens, and the line's end, have meaning only in a directive.
 * @type {(line: string) => string}
 */
function significantIn(line) {
  if (line.trimStart().startsWith("@")) return `\n${line.trim()}\n`;
  return (line.match(C_TOKEN) ?? []).map((token) => `${token} `).join("");
}

/** @type {Parser} */
export function typescript(name, texts) {
  return texts.map((text) => {
    const file = ts.createSourceFile(name, text, {
      languageVersion: ts.ScriptTarget.Latest,
      jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
    });
    if (/** @type {any} */ (file).parseDiagnostics.length > 0) return null;
    /** @type {(string | number)[]} */
    const code = [];
    const lines = new Set();
    /** @type {(node: ts.Node) => void} */
    const visit = (node) => {
      const children = node.getChildren(file);
      code.push(
        node.kind,
        children.length === 0 && node.kind !== ts.SyntaxKind.SyntaxList ? node.getText(file) : children.length,
      );
      if (children.length > 0) return children.forEach(visit);
      const comments = [
        ts.getLeadingCommentRanges(text, node.pos),
        ts.getTrailingCommentRanges(text, node.pos),
      ].flatMap((found) => found ?? []);
      for (const { pos, end } of comments) {
        const [first, last] = [pos, end].map((offset) => file.getLineAndCharacterOfPosition(offset).line + 1);
        for (let line = first; line <= last; line++) lines.add(line);
      }
    };
    visit(file);
    return { code: code.join("\0"), comments: [...lines] };
  });
}
