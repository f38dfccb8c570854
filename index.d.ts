import type { BareVerdict, BranchScope, Change, Outcome, Patch } from "./native/binding.cjs";

export type { Change, Outcome, Patch };

export type Comment = {
  id: string;
  path: string;
  /** Counting from 1, in the text after the change. */
  line: number;
  endLine: number;
  kind: "line" | "block" | "doc";
  /** As written, with markers. */
  text: string;
  /** Without markers. */
  body: string;
  /** No verdict changes a protected comment. */
  protected: boolean;
  protectedBecause?: string;
  /** The body before the change, for an old comment with changed words. Such a comment is never removed. */
  earlier?: string;
  context: string;
};

export type Rule =
  | "restatement"
  | "doc-restatement"
  | "banner"
  | "test-label"
  | "dead-code"
  | "history"
  | "chatter"
  | "reference"
  | "too-long"
  | "density"
  | "forbidden"
  | "no-comments"
  | "placeholder"
  | "lost-reason"
  | "lost-directive"
  | "stale"
  | "orphaned-doc"
  | "number"
  | "meaning"
  | "parameter"
  | "symbol"
  | "path"
  | "vague";

export type Verdict = BareVerdict & {
  reason?: string;
  /** A judge may leave it out. Its verdict under a rule that is off is dropped. */
  rule?: Rule;
};

export type Fix = {
  safe: boolean;
  /** `text` replaces the file's UTF-8 bytes from `start` up to `end`. */
  edits: { start: number; end: number; text: string }[];
  /** Why it is unsafe. */
  why: string | null;
};

export type Report = {
  counts: { keep: number; remove: number; rewrite: number; unjudged: number };
  /** Without protected comments, which are only counted. */
  comments: (Omit<Comment, "context"> & {
    action: Verdict["action"] | "unjudged";
    reason?: string;
    rewrite?: string;
    /** On every comment to remove or rewrite. */
    rule?: Rule;
    /** With `rule`. A `warn` is advice, and fails no check. */
    severity?: "error" | "warn";
    /** Why the comment is not fixed unseen. */
    advice?: string;
    fix?: Fix;
  })[];
  /** Reasons and directives that were deleted while their code stays. `path` and `line` are the code's; `from` held the comment. */
  lost: {
    path: string;
    line: number;
    text: string;
    from: string;
    rule: "lost-reason" | "lost-directive";
    severity: "warn" | "error";
  }[];
  /** Comments that the change made false. `value` is what the comment still gives, or the name whose doc it was. */
  stale: {
    path: string;
    line: number;
    endLine: number;
    text: string;
    value: string;
    reason: string;
    rule: "stale" | "orphaned-doc";
    severity: "warn" | "error";
  }[];
  /** Files whose added lines are more than `maxShare` comment. `line` is that of the longest new comment. */
  dense: { path: string; line: number; reason: string; rule: "density"; severity: "warn" | "error" }[];
  /** The commit compared with; `null` before the first commit. */
  base: string | null;
  judge: string;
  protected: number;
  /** Comments kept because the code around them does not parse. */
  unparsed: number;
  skipped: { path: string; reason: string }[];
  /** Why comments were left unjudged. */
  failures: string[];
  warnings: string[];
};

export type RuleChoices = {
  style?: "relaxed" | "standard" | "strict" | "minimal";
  maxWords?: number;
  maxLines?: number;
  /** The largest share of a file's new lines that may be comments, between 0 and 1. */
  maxShare?: number;
  /** A severity for single rules, in place of the style's. */
  rules?: Partial<Record<Rule, "off" | "warn" | "error">>;
};

/** These outrank the project's `.comment-judge.toml`, which is read too. */
export type BranchOptions = BranchScope &
  RuleChoices & {
    /** For each batch of 20 comments. */
    timeoutMs?: number;
    /** Other rules for some files. `paths` are written as in `.gitignore`. */
    override?: (RuleChoices & { paths: string[] })[];
    ignore?: string[];
    protect?: string[];
    forbid?: string[];
  };

export type JudgeRequest = { system: string; prompt: string; schema: object; comments: Comment[] };

/** Protected comments are listed too. The same input gives the same ids. A skipped file has none. */
export function findAddedComments(input: Change | Patch): Comment[];

/** The outcome's `text` is the new `after`. */
export function applyVerdicts(change: Change, verdicts: Verdict[]): Outcome;

/** The outcome's `text` is the new patch. */
export function rewritePatch(patch: Patch, verdicts: Verdict[]): Outcome;

/** Why a file is skipped, or a patch does not apply. */
export function skipReason(input: Change | Patch): string | undefined;

/** Uses the built-in judge unless given another. Edits nothing. */
export function judgeBranch(
  options: BranchOptions,
  judge?: (request: JudgeRequest) => Promise<{ verdicts: Verdict[] }>,
): Promise<Report>;
