package main

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/servertest"
)

func TestTheUnitPassesSystemdsChecks(t *testing.T) {
	t.Parallel()
	s := servertest.New(t, servertest.Contest(9))
	unit := strings.Replace(string(testkit.Must(os.ReadFile(testkit.Path(t, "deploy/ludus.service")))), "/opt/ludus/ludus", testkit.Require(t, "ludus"), 1)
	path := s.WriteFile("ludus.service", []byte(unit))
	if said, err := exec.Command(testkit.Require(t, "systemd-analyze"), "verify", path).CombinedOutput(); err != nil || strings.Contains(string(said), "ludus") {
		t.Errorf("%v: %s", err, said)
	}
	// An exposure of at most 2.0 in 10.
	if said, err := exec.Command("systemd-analyze", "security", "--offline=true", "--threshold=20", path).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, said)
	}
	s.Start(strings.Fields(regexp.MustCompile(`ExecStart=\S+ serve (.*)`).FindStringSubmatch(unit)[1])...).Expect(http.StatusOK, "GET", "/healthz", "")
}

func TestTheSiteWorksThroughCaddyWithTLS(t *testing.T) {
	t.Parallel()
	caddy := testkit.Require(t, "caddy")
	certified := httptest.NewTLSServer(nil) // lends its certificate, its client, and then its port
	certified.Close()
	_, port, _ := net.SplitHostPort(certified.Listener.Addr().String())
	s := servertest.New(t, servertest.Contest(9)).Start("--public-url", certified.URL, "--trusted-proxy", "127.0.0.1")
	s.WriteFile("cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw}))
	s.WriteFile("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testkit.Must(x509.MarshalPKCS8PrivateKey(certified.TLS.Certificates[0].PrivateKey))}))
	recipe := regexp.MustCompile("(?s)```caddy\n(.*?)```").FindSubmatch(testkit.Must(os.ReadFile(testkit.Path(t, "docs/deploying.md"))))[1]
	s.WriteFile("Caddyfile", []byte("{\nadmin off\nauto_https off\ndefault_sni 127.0.0.1\nservers {\nprotocols h1 h2\n}\n}\n"+strings.NewReplacer(
		"contest.example.org {", "https://127.0.0.1:"+port+" {\nbind 127.0.0.1\ntls cert.pem key.pem", "127.0.0.1:8080", strings.TrimPrefix(s.URL, "http://"),
	).Replace(string(recipe))))
	proxy := s.Command(caddy, "run", "--adapter", "caddyfile", "--config", "Caddyfile")
	proxy.Env = append(proxy.Env, "HOME="+s.Dir, "XDG_CONFIG_HOME="+s.Dir, "XDG_DATA_HOME="+s.Dir)
	testkit.Must(0, proxy.Start())
	defer func() { _, _ = proxy.Process.Kill(), proxy.Wait() }()

	client := certified.Client()
	client.Jar = testkit.Must(cookiejar.New(nil))
	s.Until("Caddy", func() bool {
		answer, err := client.Get(certified.URL + "/healthz")
		return err == nil && answer.Body.Close() == nil
	})
	send := func(method, path, body string, headers ...string) (string, http.Header) {
		t.Helper()
		request := testkit.Must(http.NewRequest(method, certified.URL+path, strings.NewReader(body)))
		for pair := range slices.Chunk(append(headers, "Origin", certified.URL, "X-Forwarded-For", "192.0.2.7"), 2) {
			request.Header.Set(pair[0], pair[1])
		}
		answer, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		page := string(testkit.Must(io.ReadAll(answer.Body)))
		if answer.StatusCode != http.StatusOK {
			t.Fatalf("%s %s: %s\n%s", method, path, answer.Status, page)
		}
		return page, answer.Header
	}
	account, header := send("POST", "/sign-in", "token="+s.AddEntrant("alice"), servertest.FormType...)
	wantWords(t, fmt.Sprint(header, client.Jar.Cookies(testkit.Must(url.Parse(certified.URL)))), "Strict-Transport-Security", "__Host-ludus")
	session := servertest.Session{FormKey: regexp.MustCompile(`name="csrf" value="(\w+)"`).FindStringSubmatch(account)[1]}
	body, headers := session.Upload(servertest.Padded(7<<20, ""))
	receipt, _ := send("POST", "/games/weakest-link/submissions", body, headers[2:]...)
	body, headers = session.Fields("revision", "0", "source", servertest.JavaScriptVoter, "seed", "1", "opponent", "house:spy")
	tried, _ := send("POST", "/games/weakest-link/editor/javascript/try", body, headers[2:]...)
	wantWords(t, receipt+tried, "Receipt", `{"match":1,`, `{"score":`)
	if strings.Contains(s.Log(), "192.0.2.7") {
		t.Error("the server believed the address that a visitor gave")
	}

	s.AwaitRanked()
	for path, want := range map[string]string{"/api/v1/games/weakest-link/standings": "*", "/api/v1/season": "*", "/api/v1/terms": "", "/account": ""} {
		if _, header := send("GET", path, ""); header.Get("Access-Control-Allow-Origin") != want {
			t.Errorf("%s has the headers %v", path, header)
		}
	}
	figures, _ := send("GET", "/api/v1/metrics", "", servertest.Bearer(s.AddOrganiser())...)
	lint := exec.Command(testkit.Require(t, "promtool"), "check", "metrics")
	lint.Stdin = strings.NewReader(figures)
	if said, err := lint.CombinedOutput(); err != nil || !regexp.MustCompile(`ludus_live_matches_total\{game="weakest-link"\} [1-9]`).MatchString(figures) {
		t.Errorf("%v: %s\n%s", err, said, figures)
	}
	for _, name := range regexp.MustCompile(`# TYPE (\w+)`).FindAllStringSubmatch(figures, -1) {
		wantWords(t, testkit.Page(t, "docs/deploying.md#metrics"), "`"+name[1]+"`")
	}
}
