interface:
  display_name: "Comment chat"
  short_description: "Talk to the agent from @agent comments in your code"
  default_prompt: "Use $agent-comment-chat to handle the @agent comments in my changed files."
