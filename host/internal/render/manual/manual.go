// Package manual turns the manual's pages for authors into HTML, for a served contest to show.
package manual

import (
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"ludus/docs"
	"ludus/host/internal/render"
)

// Root begins the path of every page.
const Root = "/manual/"

// Chapter is a group of pages.
type Chapter struct {
	Title string
	Pages []*Page
}

// Page is one file of docs.
type Page struct {
	Name  string // its path there, without ".md"
	Title string
	Body  template.HTML
}

// contents lists what an author needs. The rest of the manual is for organisers, and for those who work on Ludus.
var contents = []struct {
	title string
	pages []string
}{
	{"Begin", []string{"first-bot", "commands"}},
	{"Write", []string{"scripts", "sdks", "abi"}},
	{"Improve", []string{"debugging", "improving", "fuel"}},
	{"Built-in games", []string{"games/weakest-link", "games/water-balloon", "games/gladiators"}},
	{"Look up", []string{"results", "entrants", "server", "deploying", "contests", "manifest", "referees", "api"}},
}

// The default way to align a cell is a style attribute, which a server's content security policy refuses.
var markdown = goldmark.New(
	goldmark.WithParserOptions(parser.WithAutoHeadingID()),
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
)

// Chapters returns all the pages, which nobody may change.
var Chapters = sync.OnceValues(func() (chapters []Chapter, _ error) {
	var names []string
	for _, chapter := range contents {
		names = append(names, chapter.pages...)
	}
	for _, listed := range contents {
		chapter := Chapter{Title: listed.title}
		for _, name := range listed.pages {
			page, err := renderPage(name, names)
			if err != nil {
				return nil, fmt.Errorf("the manual's page %s: %w", name, err)
			}
			chapter.Pages = append(chapter.Pages, page)
		}
		chapters = append(chapters, chapter)
	}
	return chapters, nil
})

func renderPage(name string, shown []string) (*Page, error) {
	source, err := fs.ReadFile(docs.Pages, name+".md")
	if err != nil {
		return nil, err
	}
	document := markdown.Parser().Parse(text.NewReader(source))
	relink(document, name, shown)
	var body strings.Builder
	err = markdown.Renderer().Render(&body, source, document)
	title, _, _ := strings.Cut(strings.TrimPrefix(string(source), "# "), "\n")
	return &Page{name, strings.ReplaceAll(title, "`", ""), template.HTML(body.String())}, err
}

// relink leads links to the pages that are shown, and leaves only the words of those to any other file.
func relink(document ast.Node, name string, shown []string) {
	var dead []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		link, isLink := node.(*ast.Link)
		if !isLink || !entering {
			return ast.WalkContinue, nil
		}
		file, _, _ := strings.Cut(string(link.Destination), "#")
		switch target := path.Join(path.Dir(name), strings.TrimSuffix(file, ".md")); {
		case file == "", strings.HasPrefix(file, "https://"):
		case slices.Contains(shown, target):
			link.Destination = append([]byte(Root+target), link.Destination[len(file):]...)
		default:
			dead = append(dead, link)
		}
		return ast.WalkContinue, nil
	})
	render.Unwrap(dead)
}
