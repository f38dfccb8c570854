// node eval/agreement/run.js [language [folder...]]
import { checkout } from "../../scripts/run.js";
import { compare, filesUnder } from "./compare.js";
import {
  bash,
  erlang,
  gcc,
  go,
  ini,
  julia,
  ocaml,
  outputOf,
  perl,
  python,
  pythonLibrary,
  ruby,
  typescript,
} from "./parsers.js";

/** @type {Record<string, { names: RegExp, parser: import("./parsers.js").Parser, library: () => string }>} */
const LANGUAGES = {
  typescript: { names: /\.[cm]?[jt]sx?$/, parser: typescript, library: () => `${checkout}node_modules` },
  python: { names: /\.py$/, parser: python, library: pythonLibrary },
  c: { names: /\.[ch]$/, parser: gcc, library: () => "/usr/include/linux" },
  shell: { names: /\.(sh|bash)$/, parser: bash, library: () => "/usr/share" },
  go: { names: /\.go$/, parser: go, library: () => `${outputOf("go", ["env", "GOROOT"])}/src/net` },
  ruby: {
    names: /\.rb$/,
    parser: ruby,
    library: () => outputOf("ruby", ["-e", "puts RbConfig::CONFIG['rubylibdir']"]),
  },
  perl: {
    names: /\.p[lm]$/,
    parser: perl,
    library: () => outputOf("perl", ["-MConfig", "-e", "print $Config{privlib}"]),
  },
  ocaml: { names: /\.mli?$/, parser: ocaml, library: () => outputOf("ocamlc", ["-where"]) },
  erlang: {
    names: /\.[eh]rl$/,
    parser: erlang,
    library: () => outputOf("erl", ["-noshell", "-eval", "io:put_chars(code:lib_dir()), halt()."]),
  },
  julia: { names: /\.jl$/, parser: julia, library: () => outputOf("julia", ["-e", "print(Sys.STDLIB)"]) },
  ini: { names: /\.ini$/, parser: ini, library: () => "/etc" },
};

const [wanted, ...folders] = process.argv.slice(2);
if (wanted !== undefined && !Object.hasOwn(LANGUAGES, wanted)) {
  console.error(`There is no parser for "${wanted}". Name one of: ${Object.keys(LANGUAGES).join(", ")}.`);
  process.exit(2);
}
for (const name of wanted ? [wanted] : Object.keys(LANGUAGES)) {
  const { names, parser, library } = LANGUAGES[name];
  const files = (folders.length > 0 ? folders : [library()]).flatMap((folder) => filesUnder(folder, names));
  const { counts, changed, disputed } = compare(files, parser);
  console.log(name, { ...counts, changed, disputed: disputed.slice(0, 20) });
  if (changed.length > 0 || counts.removed === 0) process.exitCode = 1;
}
