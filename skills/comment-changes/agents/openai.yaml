interface:
  display_name: "Comment changes"
  short_description: "See, undo or keep what comment-judge changed"
  default_prompt: "$comment-changes"
policy:
  allow_implicit_invocation: false
