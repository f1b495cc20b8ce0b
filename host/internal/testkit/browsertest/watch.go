package browsertest

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// watcher collects what a page should not have done.
type watcher struct {
	allowed string // the start of every address that the page may request

	mu        sync.Mutex
	problems  []string
	tolerated []string
}

func (w *watcher) observe(event any) {
	if problem := w.problemIn(event); problem != "" {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.problems = append(w.problems, problem)
	}
}

func (w *watcher) problemIn(event any) string {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if address := event.Request.URL; !strings.HasPrefix(address, "data:") && !strings.HasPrefix(address, w.allowed) {
			return "unexpected request for " + address
		}
	case *runtime.EventExceptionThrown:
		return "uncaught " + event.ExceptionDetails.Text + " " + describe(event.ExceptionDetails.Exception)
	case *runtime.EventConsoleAPICalled:
		if event.Type == "error" || event.Type == "assert" {
			return "console error: " + describe(event.Args...)
		}
	case *log.EventEntryAdded: // failed loads and breaches of the content security policy
		if event.Entry.Level == "error" {
			return fmt.Sprintf("console error: %.300s (%.100s)", event.Entry.Text, event.Entry.URL)
		}
	case *page.EventJavascriptDialogOpening:
		return "dialog: " + event.Message
	}
	return ""
}

func describe(values ...*runtime.RemoteObject) string {
	var words []string
	for _, value := range values {
		if value != nil {
			// A stack names modules by their data: addresses, which are whole files.
			words = append(words, fmt.Sprintf("%.300s", value.Description+string(value.Value)))
		}
	}
	return strings.Join(words, " ")
}

func (w *watcher) tolerate(phrase string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tolerated = append(w.tolerated, phrase)
}

// report returns the problems so far that no tolerated phrase excuses.
func (w *watcher) report() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.problems), func(problem string) bool {
		return slices.ContainsFunc(w.tolerated, func(phrase string) bool { return strings.Contains(problem, phrase) })
	})
}
