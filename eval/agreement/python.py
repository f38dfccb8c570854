"""Answers each JSON line of source on standard input with what Python's own parser makes of it."""

import ast
import hashlib
import io
import json
import sys
import tokenize
import warnings

warnings.simplefilter("ignore")


def code_of(source: str) -> str:
    tree = ast.parse(source.removeprefix("\ufeff"))
    for node in ast.walk(tree):
        holds_docstring = isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef))
        if holds_docstring and ast.get_docstring(node) is not None:
            del node.body[0]
    return hashlib.sha256(ast.dump(tree).encode(errors="backslashreplace")).hexdigest()


def comment_lines(source: str) -> list[int]:
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return [token.start[0] for token in tokens if token.type == tokenize.COMMENT]


for line in sys.stdin:
    try:
        source = json.loads(line)
        print(json.dumps({"code": code_of(source), "comments": comment_lines(source)}))
    except (SyntaxError, ValueError, RecursionError, tokenize.TokenError):
        print("null")
