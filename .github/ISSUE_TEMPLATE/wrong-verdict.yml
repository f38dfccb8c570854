name: Wrong verdict
description: A comment was removed, rewritten or kept when it should not have been.
labels: [verdict]
body:
  - type: markdown
    attributes:
      value: |
        `comment-judge last` lists the comments that were changed, and `comment-judge undo <id>` puts one back.
  - type: textarea
    id: case
    attributes:
      label: The case
      description: >-
        Paste what `comment-judge eval add <id>` prints. It holds a few lines of your code, so read it first.
        For a comment that was kept or rejected, paste the comment with the code below it, and name the language.
      render: text
    validations:
      required: true
  - type: textarea
    id: verdict
    attributes:
      label: The verdict and its reason
      description: As `comment-judge last` or `comment-judge check` shows them.
      render: text
    validations:
      required: true
  - type: dropdown
    id: expected
    attributes:
      label: The right verdict
      options: [keep, remove, rewrite]
    validations:
      required: true
  - type: textarea
    id: why
    attributes:
      label: Why
      description: For a lost comment, what does it say that the code cannot?
  - type: input
    id: judge
    attributes:
      label: Version, host and judge
      description: "`comment-judge --version`, where it ran, and the `backend` and `model` settings."
      placeholder: 0.1.0, Claude Code, builtin
    validations:
      required: true
  - type: checkboxes
    id: reuse
    attributes:
      label: Reuse
      options:
        - label: The case may be added to the project's cases under its MIT licence.
