package browsertest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/testkit"
)

// Firefox is one tab of real Firefox, driven through its Marionette protocol. It is for checking that pages work there at all.
type Firefox struct {
	t      testing.TB
	conn   net.Conn
	reader *bufio.Reader
	asked  int
}

// Names never resolve and no proxy is used, so it reaches nobody. The system chooses Marionette's port.
const firefoxSettings = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

// StartFirefox runs it until the test ends.
func StartFirefox(t testing.TB) *Firefox {
	t.Helper()
	profile := t.TempDir()
	testkit.Must(0, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600))
	process := exec.Command(testkit.Require(t, "firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile, "about:blank")
	process.Env = append(os.Environ(), "HOME="+profile)
	testkit.Must(0, process.Start())
	f := &Firefox{t: t}
	t.Cleanup(func() {
		if f.conn != nil {
			_, _ = f.call("Marionette:Quit", struct{}{}) // it is killed if it does not end
			f.conn.Close()
		}
		defer time.AfterFunc(10*time.Second, func() { _ = process.Process.Kill() }).Stop()
		_ = process.Wait()
	})
	for began := time.Now(); f.conn == nil; time.Sleep(100 * time.Millisecond) {
		if port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); err == nil {
			f.conn, _ = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port))) // the file may be half written
		}
		if time.Since(began) > patience {
			t.Fatal("Firefox does not start")
		}
	}
	f.reader = bufio.NewReader(f.conn)
	testkit.Must(f.read()) // its greeting
	f.must("WebDriver:NewSession", map[string]any{"timeouts": map[string]any{"implicit": patience.Milliseconds() / 2}})
	f.must("WebDriver:SetWindowRect", map[string]any{"width": 1280, "height": 1000})
	return f
}

func (f *Firefox) read() ([]byte, error) {
	var size int
	_ = f.conn.SetDeadline(time.Now().Add(patience)) // if it fails, so does the read
	if _, err := fmt.Fscanf(f.reader, "%d:", &size); err != nil {
		return nil, err
	}
	packet := make([]byte, size)
	_, err := io.ReadFull(f.reader, packet)
	return packet, err
}

func (f *Firefox) call(command string, parameters any) (json.RawMessage, error) {
	f.asked++
	request := testkit.Must(json.Marshal([]any{0, f.asked, command, parameters}))
	_, unsent := fmt.Fprintf(f.conn, "%d:%s", len(request), request)
	packet, err := f.read()
	var failure *struct{ Error, Message string }
	var result struct{ Value json.RawMessage }
	if err = cmp.Or(unsent, err, json.Unmarshal(packet, &[]any{nil, nil, &failure, &result})); failure != nil {
		err = fmt.Errorf("%s: %s", failure.Error, failure.Message)
	}
	return result.Value, err
}

func (f *Firefox) must(command string, parameters map[string]any) json.RawMessage {
	f.t.Helper()
	value, err := f.call(command, parameters)
	if err != nil {
		f.t.Fatalf("%s %v: %v", command, parameters, err)
	}
	return value
}

// Go loads an address.
func (f *Firefox) Go(address string) {
	f.t.Helper()
	f.must("WebDriver:Navigate", map[string]any{"url": address})
}

// Wait returns the ID of the first element that matches, once there is one.
func (f *Firefox) Wait(selector string) string {
	f.t.Helper()
	var reference map[string]string
	testkit.Must(0, json.Unmarshal(f.must("WebDriver:FindElement", map[string]any{"using": "css selector", "value": selector}), &reference))
	return slices.Collect(maps.Values(reference))[0]
}

// Click clicks the first match.
func (f *Firefox) Click(selector string) {
	f.t.Helper()
	f.must("WebDriver:ElementClick", map[string]any{"id": f.Wait(selector)})
}

// Type presses keys in the first match. Those without a letter have WebDriver's codes.
func (f *Firefox) Type(selector, keys string) {
	f.t.Helper()
	f.must("WebDriver:ElementSendKeys", map[string]any{"id": f.Wait(selector), "text": keys})
}

// Eval returns the value of a JavaScript expression, as JSON.
func (f *Firefox) Eval(expression string) string {
	f.t.Helper()
	return string(f.must("WebDriver:ExecuteScript", map[string]any{"script": "return " + expression, "args": []any{}}))
}
