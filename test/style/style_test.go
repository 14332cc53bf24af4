// Package style checks the rules of the source that golangci-lint has no linter for.
package style

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// eachFile calls check with each Go file below a folder of the repository.
func eachFile(t *testing.T, folder string, check func(*token.FileSet, *ast.File)) {
	positions, checked := token.NewFileSet(), 0
	err := filepath.WalkDir(filepath.Join("..", "..", folder), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err == nil {
			check(positions, file)
			checked++
		}
		return err
	})
	NewWithT(t).Expect(checked, err).NotTo(BeZero())
}

func TestControllersExportOnlySetup(t *testing.T) {
	eachFile(t, "controllers", func(positions *token.FileSet, file *ast.File) {
		path := positions.File(file.Pos()).Name()
		if file.Name.Name == "controllers" || strings.HasSuffix(path, "_test.go") {
			return
		}
		for _, name := range declaredNames(file) {
			if name.IsExported() && name.Name != "Setup" {
				t.Errorf("%s exports %s: what others need belongs in pkg", path, name)
			}
		}
	})
}

func declaredNames(file *ast.File) (names []*ast.Ident) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch declared := node.(type) {
		case *ast.FuncDecl:
			if declared.Recv == nil {
				names = append(names, declared.Name)
			}
		case *ast.TypeSpec:
			names = append(names, declared.Name)
		case *ast.ValueSpec:
			names = append(names, declared.Names...)
		default:
			return true
		}
		return false
	})
	return names
}

// A header may declare variables, or assign err. Anything else there reads as if it depended on the condition.
func TestNoSideEffectHidesInAHeader(t *testing.T) {
	eachFile(t, ".", func(positions *token.FileSet, file *ast.File) {
		for node := range ast.Preorder(file) {
			var init ast.Stmt
			switch statement := node.(type) {
			case *ast.IfStmt:
				init = statement.Init
			case *ast.SwitchStmt:
				init = statement.Init
			}
			if init != nil && !declaresOrAssignsErr(init) {
				t.Errorf("%s: give this statement a line of its own", positions.Position(init.Pos()))
			}
		}
	})
}

func declaresOrAssignsErr(statement ast.Stmt) bool {
	assignment, assigns := statement.(*ast.AssignStmt)
	return assigns && (assignment.Tok == token.DEFINE || len(assignment.Lhs) == 1 && types.ExprString(assignment.Lhs[0]) == "err")
}
