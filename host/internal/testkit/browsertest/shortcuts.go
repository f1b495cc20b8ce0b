package browsertest

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// The keys that Press can hold down.
const (
	Ctrl  = chromedp.ModifierCtrl
	Shift = chromedp.ModifierShift
)

// Press presses a key with another held down, wherever the focus is.
func (p *Page) Press(key string, held chromedp.Modifier) {
	p.t.Helper()
	run(p, "pressing "+key, chromedp.KeyEvent(key, chromedp.KeyModifiers(held)))
}

// Front makes this the tab that shows.
func (p *Page) Front() {
	p.t.Helper()
	run(p, "showing the tab", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, page.BringToFront, cdp.Empty{})
		return err
	}))
}
