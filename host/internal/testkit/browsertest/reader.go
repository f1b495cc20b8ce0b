package browsertest

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// Await returns once a JavaScript expression is true.
func (p *Page) Await(condition string) {
	p.t.Helper()
	Eval[bool](p, fmt.Sprintf(`new Promise((resolve) => { const look = () => (%s) ? resolve(true) : setTimeout(look, 20); look(); })`, condition))
}

// Keys presses keys wherever the focus is.
func (p *Page) Keys(keys string) {
	p.t.Helper()
	run(p, "pressing keys", chromedp.KeyEvent(keys))
}

// Refresh loads the page again, as the browser's button does.
func (p *Page) Refresh() {
	p.t.Helper()
	run(p, "reloading", chromedp.Reload())
}

// LiveIn sets the reader's time zone: "Asia/Tokyo".
func (p *Page) LiveIn(zone string) {
	p.t.Helper()
	run(p, "moving to "+zone, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
		return err
	}))
}

// ClickInFrame clicks the middle of a sandboxed frame, and calls meanwhile, unless that is nil, between press and release.
//
// Such a frame is another process. Chromium picks the process for a mouse event from the last picture that it
// composed, so just after a layout or a screenshot it may hand the event to the page, which drops it. A reader
// cannot click on what is not yet shown, but a test can. So this moves the mouse until the page no longer hears it.
func (p *Page) ClickInFrame(selector string, meanwhile func()) {
	p.t.Helper()
	middle := Eval[[2]float64](p, fmt.Sprintf(`(frame => {
		frame.scrollIntoView({block: "nearest", behavior: "instant"});
		onmousemove = () => window.pageHeardMouse = true;
		const {x, y, width, height} = frame.getBoundingClientRect();
		return [x + width / 2, y + height / 2];
	})(document.querySelector(%s))`, literal(selector)))
	x, y := middle[0], middle[1]
	// The move that enters a frame is told to the page as well, so it takes at least two.
	for nudge := 0; ; nudge++ {
		run(p, "moving to "+selector, chromedp.MouseEvent(chromedp.MouseMoved, x+float64(nudge%2), y))
		if !Eval[bool](p, `new Promise(requestAnimationFrame).then(() => { const heard = !!window.pageHeardMouse; pageHeardMouse = false; return heard; })`) {
			break
		} else if nudge == 1000 {
			p.t.Fatalf("the mouse never reaches %s", selector)
		}
	}
	run(p, "pressing "+selector, chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	if meanwhile != nil {
		meanwhile()
	}
	run(p, "letting go of "+selector, chromedp.MouseEvent(chromedp.MouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}
