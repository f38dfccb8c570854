// Answers each JSON line of source on standard input with what Go's own parser and scanner make of it.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"regexp"
	"strings"
)

type reading struct {
	Code     string `json:"code"`
	Comments []int  `json:"comments"`
}

var directive = regexp.MustCompile(`^(//(go:|export |line | \+build )|/\*line )`)

func read(source string) *reading {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, "a.go", source, parser.ParseComments)
	if err != nil {
		return nil
	}
	var code strings.Builder
	code.WriteString(cgoPreambles(tree))
	lines := []int{}
	var tokens scanner.Scanner
	tokens.Init(files.AddFile("", -1, len(source)), []byte(source), nil, scanner.ScanComments)
	for at, kind, text := tokens.Scan(); kind != token.EOF; at, kind, text = tokens.Scan() {
		if kind == token.COMMENT {
			for below := range strings.Count(text, "\n") + 1 {
				lines = append(lines, files.PositionFor(at, false).Line+below)
			}
		}
		if kind != token.COMMENT || directive.MatchString(text) {
			fmt.Fprintln(&code, kind, text)
		}
	}
	return &reading{code.String(), lines}
}

// The comment above `import "C"` is compiled.
func cgoPreambles(tree *ast.File) string {
	preambles := ""
	for _, declaration := range tree.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			if imported, ok := spec.(*ast.ImportSpec); ok && imported.Path.Value == `"C"` {
				preambles += group.Doc.Text() + imported.Doc.Text()
			}
		}
	}
	return preambles
}

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var source string
	for input.Decode(&source) == nil {
		output.Encode(read(source))
	}
}
