interface:
  display_name: "Comment audit"
  short_description: "Find stale, misleading and redundant comments"
  default_prompt: "Use $comment-audit to review the comments in my changed files and report the riskiest first."
