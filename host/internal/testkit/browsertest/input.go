package browsertest

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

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
	p.Keys(keys)
}

// Keys presses keys wherever the focus is.
func (p *Page) Keys(keys string) {
	p.t.Helper()
	run(p, "pressing keys", chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		for _, key := range keys {
			// chromedp would send a key's character apart, and so even if the page has prevented it.
			events := kb.Encode(key)
			events[0].Text = events[1].Text
			for _, event := range []*input.DispatchKeyEventParams{events[0], events[len(events)-1]} {
				if _, err := cdp.Call(ctx, target, input.DispatchKeyEvent, *event); err != nil {
					return err
				}
			}
		}
		return nil
	}))
}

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
