// Lintheaders reports the if and switch statements whose header hides an assignment or a side effect,
// that is, any statement before the semicolon but a declaration with :=. A reader who skims takes
// a header for a condition, and misses the effect.
//
// Usage:
//
//	go run ./internal/testenv/lintheaders FOLDER...
//
// It reads all Go files in and below the folders, whatever their build constraints, except generated ones.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
)

func main() {
	failed := false
	for _, folder := range os.Args[1:] {
		places, err := checkFolder(folder)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			failed = true
		}
		for _, place := range places {
			fmt.Printf("%s: the header hides an assignment or a side effect; give it a line of its own\n", place)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

// checkFolder returns the places of the hidden statements in and below a folder.
func checkFolder(folder string) ([]token.Position, error) {
	var places []token.Position
	files := token.NewFileSet()
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if entry.IsDir() || filepath.Ext(path) != ".go" {
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil || ast.IsGenerated(file) {
			return err
		}
		for node := range ast.Preorder(file) {
			if statement := initStatement(node); statement != nil && !isDeclaration(statement) {
				places = append(places, files.Position(statement.Pos()))
			}
		}
		return nil
	})
	return places, err
}

// initStatement returns the statement before the semicolon of an if or a switch, or nil.
func initStatement(node ast.Node) ast.Stmt {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init
	case *ast.SwitchStmt:
		return node.Init
	case *ast.TypeSwitchStmt:
		return node.Init
	}
	return nil
}

func isDeclaration(statement ast.Stmt) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	return ok && assignment.Tok == token.DEFINE
}
