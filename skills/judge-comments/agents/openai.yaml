interface:
  display_name: "Judge comments"
  short_description: "Shorten the comments that this branch adds"
  default_prompt: "Use $judge-comments to shorten the comments that this branch adds, and prove that no code changed."
