package report

import (
	"html/template"
	"regexp"
	"strings"

	"ludus/host/internal/render"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// mostLinkBytes bounds all the addresses and titles in a page, since links by reference can repeat a long one without end.
const mostLinkBytes = 256 << 10

// markdown has CommonMark's parsers, less the two for raw HTML, which therefore shows as text.
var markdown = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(inOrder(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
			parser.NewBlockquoteParser(), parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewEmphasisParser(),
		)...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)),
	// The default way to align a cell is a style attribute, which the content security policy refuses.
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough),
)

func inOrder(parsers ...any) []util.PrioritizedValue {
	ordered := make([]util.PrioritizedValue, len(parsers))
	for i, p := range parsers {
		ordered[i] = util.Prioritized(p, 100*(i+1))
	}
	return ordered
}

// renderMarkdown turns a stranger's Markdown into HTML that runs and loads nothing.
// What would cost too much to render is shown as it was written.
func renderMarkdown(page string) template.HTML {
	if !isTangled(page) {
		source := []byte(page)
		document := markdown.Parser().Parse(mdtext.NewReader(source))
		var out strings.Builder
		if fitIntoPage(document, source) <= mostLinkBytes && markdown.Renderer().Render(&out, source, document) == nil {
			return template.HTML(out.String())
		}
	}
	return template.HTML("<pre>" + template.HTMLEscapeString(page) + "</pre>")
}

// isTangled reports whether parsing could take time or memory out of all proportion. That grows with the square of the marks
// in a paragraph, with the depth of lists and quotes, and with a table's rows times its columns, since short rows are filled out.
func isTangled(page string) bool {
	const mostWork, mostCells, deepest = 20_000_000, 100_000, 160
	var work, cells, marks, columns int
	for line := range strings.Lines(page) {
		if strings.Trim(line, " \t\r\n") == "" {
			marks, columns = 0, 0
			continue
		}
		for _, c := range []byte(line) {
			if strings.IndexByte("*_~`[]<>-+.)", c) >= 0 {
				marks++
				work += marks
			}
		}
		columns = max(columns, strings.Count(line, "|"))
		depth := len(line) - len(strings.TrimLeft(line, " \t>-+*0123456789.)")) // in bytes, and so more than in levels
		if cells += columns; work > mostWork || cells > mostCells || depth > deepest {
			return true
		}
	}
	return false
}

var webAddress = regexp.MustCompile(`^(?i)(https?://|mailto:)`)

// fitIntoPage puts the headings under the page's own, and leaves only the words of images
// and of links that do not lead to the web. It returns the size of the links.
func fitIntoPage(document ast.Node, source []byte) (linkBytes int) {
	if title, ok := document.FirstChild().(*ast.Heading); ok && title.Level == 1 {
		document.RemoveChild(document, title) // the page has the game's title already
	}
	var unwrapped []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		if !entering {
			return ast.WalkContinue, nil
		}
		isSafe := true
		switch node := node.(type) {
		case *ast.Heading:
			node.Level = min(max(3, node.Level+1), 6)
		case *ast.Image:
			isSafe = false
		case *ast.Link:
			isSafe = webAddress.Match(node.Destination)
			linkBytes += len(node.Destination) + len(node.Title)
		case *ast.AutoLink:
			if isSafe = node.AutoLinkType == ast.AutoLinkEmail || webAddress.Match(node.URL(source)); !isSafe {
				node.AppendChild(node, ast.NewString(node.Label(source)))
			}
		}
		if !isSafe {
			unwrapped = append(unwrapped, node)
		}
		return ast.WalkContinue, nil
	})
	render.Unwrap(unwrapped)
	return linkBytes
}
