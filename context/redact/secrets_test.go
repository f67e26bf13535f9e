package redact

import (
	"strings"
	"testing"
)

func TestRepeatedSecrets(t *testing.T) {
	for _, told := range []struct{ before, secret, after string }{
		{"my password is ", "hunter" + "2", " and it fails"},
		{"My password is ", "sword" + "fish", "."},
		{"the password for the admin user is ", "Tr0ub4" + "dor&3", ", try it"},
		{"connect to postgres://app:", "open" + "sesame", "@db.example:5432/app"},
		{"my api key is ", noise[:16], " ok"},
		{"数据库密码是", "abc" + "12345", "，请连接"},
		{"use ghp" + "_", noise[:12], noise[12:36]},
		{"-----BEGIN RSA " + "PRIVATE KEY-----\n" + strings.Repeat("A", 400) + "\n", noise[:20], noise[20:]},
	} {
		repeats := secretsOf([]string{"hello", told.before + told.secret + told.after, strings.Repeat("I used "+told.secret+". ", 100)})
		for _, format := range []string{"%s", "log in with %s, please", `try "%s"`, "用%s登录", "P=%s make"} {
			if got := repeats.Text(strings.Replace(format, "%s", told.secret, 1)); strings.Contains(got, told.secret) || !strings.Contains(got, Mark) {
				t.Errorf("after %q: %q", told.before, got)
			}
		}
	}
}

func TestASecretIsKnownInAndOutOfAnAddress(t *testing.T) {
	const bare, escaped = "otter@" + "77", "otter%40" + "77"
	for told, repeat := range map[string]string{"password: " + bare: escaped, "postgres://ann:" + escaped + "@db/app": bare} {
		if got := secretsOf([]string{told}).Text("try " + repeat); got != "try "+Mark {
			t.Errorf("after %q: %q", told, got)
		}
	}
}

func TestTheWordsAroundASecretAreNotOne(t *testing.T) {
	repeats := secretsOf([]string{
		"In config/db2.yml the password is deploy" + "2024x, since commit 3f786850e3.",
		"POSTGRES_PASSWORD=" + "postgres",
	})
	const text = "commit config/db2.yml, revert 3f786850e3, change the password and restart postgres in 2024"
	if got := repeats.Text(text); got != text {
		t.Error(got)
	}
}

func BenchmarkSecretsOf(b *testing.B) {
	texts := []string{strings.Repeat("I changed the token check in api/v2/auth.go, and the sha256 tests pass.\n", 1400)} // 100 KB
	for b.Loop() {
		secretsOf(texts).Text("commit the sha256 check in api/v2/auth.go")
	}
}

// secretsOf returns the secrets of a conversation's texts, oldest first.
func secretsOf(texts []string) *Secrets {
	s, previous := &Secrets{}, ""
	for _, text := range texts {
		s.Hear(previous, text)
		previous = text
	}
	return s
}
