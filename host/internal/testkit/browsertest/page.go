package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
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

// Refresh loads the page again, as the browser's button does.
func (p *Page) Refresh() {
	p.t.Helper()
	run(p, "reloading", chromedp.Reload())
}

// Close closes the tab.
func (p *Page) Close() {
	p.t.Helper()
	if err := chromedp.Cancel(p.ctx); err != nil {
		p.t.Fatalf("closing a tab: %v", err)
	}
}

// Front makes this the tab that shows.
func (p *Page) Front() {
	p.t.Helper()
	run(p, "showing the tab", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, page.BringToFront, cdp.Empty{})
		return err
	}))
}

// Wait returns once an element matches, on this page or on one that it leads to.
func (p *Page) Wait(selector string) {
	p.t.Helper()
	run(p, "waiting for "+selector, chromedp.WaitReady(chromedp.CSS(selector)))
}

// Await returns once a JavaScript expression is true.
func (p *Page) Await(condition string) {
	p.t.Helper()
	Eval[bool](p, fmt.Sprintf(`new Promise((resolve) => { const look = () => (%s) ? resolve(true) : setTimeout(look, 20); look(); })`, condition))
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

// LiveIn sets the reader's time zone: "Asia/Tokyo".
func (p *Page) LiveIn(zone string) {
	p.t.Helper()
	run(p, "moving to "+zone, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
		return err
	}))
}

// Screenshot returns a PNG of an element.
func (p *Page) Screenshot(selector string) []byte {
	p.t.Helper()
	return run(p, "picturing "+selector, chromedp.Screenshot(chromedp.CSS(selector)))
}
