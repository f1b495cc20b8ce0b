package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// patience bounds one action, generously, so that only a hang reaches it.
const patience = 90 * time.Second

// Page is a tab. Its methods take CSS selectors, and end the test when they fail.
type Page struct {
	t       testing.TB
	ctx     context.Context
	watcher *watcher
}

// NewPage opens a blank tab that may request addresses that start with allowed.
func (b *Browser) NewPage(t testing.TB, allowed string) *Page {
	t.Helper()
	watcher := &watcher{allowed: allowed}
	ctx, closeTab := chromedp.NewContext(b.ctx, chromedp.WithListener(watcher.observe))
	t.Cleanup(func() {
		// A round trip lets the last events arrive. If the tab is dead, an action has said so.
		flush, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		_, _ = chromedp.Run(flush, chromedp.Evaluate[int]("0"))
		closeTab()
		for _, problem := range watcher.report() {
			t.Error(problem)
		}
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("opening a tab: %v", err)
	}
	page := &Page{t, ctx, watcher}
	page.Resize(1280, 900)
	return page
}

// Tolerate excuses the console errors that contain a phrase. Chromium logs every
// refused request as one: "status of 422".
func (p *Page) Tolerate(phrase string) { p.watcher.tolerate(phrase) }

func run[T any](p *Page, what string, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	// The page may replace an element between its being found and being used. Nothing has been done to it then.
	for err != nil && strings.Contains(err.Error(), "node with given id") && ctx.Err() == nil {
		result, err = chromedp.Run(ctx, action)
	}
	if err != nil {
		p.t.Fatalf("%s: %v", what, err)
	}
	return result
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return run(p, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// literal writes a string in JavaScript.
func literal(s string) []byte {
	quoted, _ := json.Marshal(s) // a string always has an encoding
	return quoted
}

// Go loads an address.
func (p *Page) Go(address string) {
	p.t.Helper()
	run(p, "loading "+address, chromedp.Navigate(address))
}

// Wait returns once an element matches, on this page or on one that it leads to.
func (p *Page) Wait(selector string) {
	p.t.Helper()
	run(p, "waiting for "+selector, chromedp.WaitReady(chromedp.CSS(selector)))
}

// Click clicks the first match with the mouse, once it is visible.
func (p *Page) Click(selector string) {
	p.t.Helper()
	run(p, "clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Drag presses the mouse at one fraction of an element's width and lets go at another.
func (p *Page) Drag(selector string, from, to float64) {
	p.t.Helper()
	box := Eval[struct{ X, Y, Width, Height float64 }](p, fmt.Sprintf(`(element => {
		element.scrollIntoView({block: "center", behavior: "instant"});
		const {x: X, y: Y, width: Width, height: Height} = element.getBoundingClientRect();
		return {X, Y, Width, Height};
	})(document.querySelector(%s))`, literal(selector)))
	y := box.Y + box.Height/2
	run(p, "dragging over "+selector, chromedp.DragAndDropXY(box.X+from*box.Width, y, box.X+to*box.Width, y, 3))
}

// Type focuses an element and presses keys, which may be those of chromedp's package kb.
func (p *Page) Type(selector, keys string) {
	p.t.Helper()
	run(p, "focusing "+selector, chromedp.Focus(chromedp.CSS(selector)))
	run(p, "typing in "+selector, chromedp.KeyEvent(keys))
}

// Set gives a form control a value, and tells the page as the browser would.
func (p *Page) Set(selector, value string) {
	p.t.Helper()
	Eval[chromedp.Void](p, fmt.Sprintf(`(control => {
		control.value = %s;
		for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, {bubbles: true}));
	})(document.querySelector(%s))`, literal(value), literal(selector)))
}

// Upload chooses a file in a file input.
func (p *Page) Upload(selector, path string) {
	p.t.Helper()
	run(p, "choosing a file in "+selector, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// Text waits for a match and returns its text, trimmed.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	p.Wait(selector)
	return Eval[string](p, fmt.Sprintf("document.querySelector(%s).textContent.trim()", literal(selector)))
}

// Texts returns the trimmed text of all that matches now.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	return Eval[[]string](p, fmt.Sprintf("[...document.querySelectorAll(%s)].map(e => e.textContent.trim())", literal(selector)))
}

// Attributes returns one attribute of all that matches now.
func (p *Page) Attributes(selector, name string) []string {
	p.t.Helper()
	return Eval[[]string](p, fmt.Sprintf("[...document.querySelectorAll(%s)].map(e => e.getAttribute(%s) ?? '')", literal(selector), literal(name)))
}

// Resize sets the size of the window, in CSS pixels.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	run(p, "resizing", chromedp.EmulateViewport(width, height))
}

// Prefer sets a user's preference: "prefers-color-scheme", "dark".
func (p *Page) Prefer(feature, value string) {
	p.t.Helper()
	run(p, "setting "+feature, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: feature, Value: value}},
		})
		return err
	}))
}

// Screenshot returns a PNG of an element.
func (p *Page) Screenshot(selector string) []byte {
	p.t.Helper()
	return run(p, "picturing "+selector, chromedp.Screenshot(chromedp.CSS(selector)))
}
