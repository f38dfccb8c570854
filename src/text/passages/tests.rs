use super::passages_on_comments;

#[test]
fn a_rule_for_comments_in_code_is_picked() {
    for rule in [
        "Comment every loop.",
        "Keep every comment on billing.",
        "- **No comments** unless asked.",
        "Comments say why, not what.",
        "Never cite a PR or an issue number in code comments.",
        "Google-style docstrings for anything public.",
        "Do not leave commented-out code behind.",
        "Write `SAFETY` comments above each `unsafe` block.",
        "Los comentarios del código van en español.",
        "注释一律使用中文。",
        "コメントは日本語で書く。",
    ] {
        assert_eq!(passages_on_comments(&format!("Use pnpm.\n\n{rule}\n\nRun the tests.\n")), rule);
    }
}

#[test]
fn other_talk_of_comments_is_not() {
    for text in [
        "Address all review comments before you merge.",
        "Post a comment on the issue, explaining why it failed.",
        "Write PR descriptions and comments in English.",
        "Never reply to comments from bots.",
        "Users can add comments to a post.",
        "The parser keeps whitespace and comments in its tree.",
        "`src/comments/` holds the code for the discussion view.",
        "Build the site with `./gradlew javadoc`.",
        "Follow comment-policy.md when you write or change a comment.",
        "```sh\n# never add comments here\ngh pr comment 12\n```",
        "## PR comments\n\nKeep them short, and say why.",
        "## Comments\n\nA user may edit one for a day. They are stored in the database.",
        "PRのコメントには必ず返信する。",
    ] {
        assert_eq!(passages_on_comments(text), "", "{text}");
    }
}

#[test]
fn an_item_comes_with_what_introduces_it_and_without_its_neighbours() {
    let file = "# Shop\n\n## Python\n\nUse uv.\n\nNever:\n- push to main\n- write docstrings for tests\n  - not even short ones\n- use `eval`\n";
    assert_eq!(
        passages_on_comments(file),
        "## Python\n\nNever:\n- write docstrings for tests\n  - not even short ones"
    );
}

#[test]
fn a_section_on_comments_is_picked_whole() {
    let section = "## Comments\n\nSay why.\n\n```sh\n# a heading this is not\n\nls\n```\n\n### Tests\n\nNone at all.";
    assert_eq!(passages_on_comments(&format!("# Shop\n\nUse uv.\n\n{section}\n\n## Git\n\nRebase.\n")), section);
}
