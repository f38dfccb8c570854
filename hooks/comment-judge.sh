#!/bin/sh
# A marketplace delivers the plugin as source, so the command may have to come from elsewhere.
root=$CLAUDE_PLUGIN_ROOT
for executable in "$root/native/comment-judge" "$HOME/.local/share/comment-judge/bin/comment-judge"; do
  if [ -x "$executable" ]; then exec "$executable" "$@"; fi
done
if [ -f "$root/native/binding.cjs" ]; then exec node "$root/bin/comment-judge.js" "$@"; fi
if command -v comment-judge >/dev/null; then exec comment-judge "$@"; fi

# At every event, the warning would bury the agent's output.
case $(cat) in
*'"hook_event_name":"UserPromptSubmit"'*)
  echo '{"systemMessage": "comment-judge: edits are not judged, because the plugin finds no comment-judge command. Put it on PATH, as docs/getting-started.md describes."}'
  ;;
esac
