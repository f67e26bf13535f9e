package redact

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// noise is cut up to make fake secrets, so that no scanner finds one in this file.
const noise = "q7Zr2LmX9vKd4TbW8nYc3HsJ6pGf5AeU1oRi0" + "NwEx7Qz2lMx9VkD4tBw8NyC3hSj6PgF5aEu1OrI0nWeX" + "k3Jd8Lq1Zp5Vm7Xc2Bn"

func TestSecretsAreRemoved(t *testing.T) {
	for _, test := range []struct{ before, secret, after string }{
		{"push with ", "ghp" + "_" + noise[:36], ", then tag"},
		{"use ", "sk-" + "ant-api03-" + noise[:93] + "AA", "."},
		{"use ", "sk-" + noise[:24], " for now"},
		{"用这个", "sk-" + "proj-" + noise[:40], "。"},
		{"the id is ", "AKIA" + "IOSFODNN7EXAMPLE", ""},
		{"(", "dop" + "_v1_" + strings.Repeat("0f3a9c71be5d2864", 4), ")"},
		{"decode ", "eyJ" + noise[:20] + ".eyJ" + noise[20:50] + "." + noise[50:80], ", please"},
		{"my password is ", "hunter" + "2", " and it fails"},
		{"My password is ", "sword" + "fish", "."},
		{"the password for the admin user is ", "Tr0ub4" + "dor&3", ", try it"},
		{`the passphrase is "`, "correct horse" + " battery", `"`},
		{"log in with password ", "s3cret" + "pw", " again"},
		{"DB_PASSWORD=", "open" + "sesame", " make run"},
		{`{"password": "`, "letme" + "in", `"}`},
		{"connect to postgres://app:", "p@ss" + "w0rd", "@db.example:5432/app"},
		{"redis://:", "pw", "@localhost"},
		{"Authorization: Bearer ", noise[:30], ""},
		{"my api key is ", noise[:16], " ok"},
		{"the wifi key is ", "otter" + "7731", ""},
		{"export AWS_SECRET_ACCESS_KEY=", noise[:20] + "/" + noise[20:39], ""},
		{"try token ", noise[:32], " instead"},
		{"数据库密码是", "abc" + "12345", "，请连接"},
		{"パスワードは", "abc" + "12345", "です"},
		{"here:\n", "-----BEGIN RSA " + "PRIVATE KEY-----\n" + noise + "\n-----END RSA " + "PRIVATE KEY-----", "\nwhy?"},
		{"cut: ", "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n" + noise[:40], " and so on"},
	} {
		text, want := test.before+test.secret+test.after, test.before+Mark+test.after
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
		if again := Text(want); again != want {
			t.Errorf("Text(%q) = %q, want it unchanged", want, again)
		}
	}
}

func TestOrdinaryTextSurvives(t *testing.T) {
	for _, text := range []string{
		"",
		"run the tests and commit",
		"revert 3f786850e387550fdab836ed7e6dc881de23001b",
		"open session 550e8400-e29b-41d4-a716-446655440000",
		"fix internal/auth/token_store.go:42 and api/v2/keys.ts",
		"the password is wrong",
		"the password is sent in clear, hash it",
		"add a password reset page",
		"password: string",
		"password = os.Getenv(\"DB_PASSWORD\")",
		"set password=$DB_PASSWORD",
		"the token is expired",
		"max_tokens=4096 is too low",
		"use bearer authentication",
		"see https://example.com:8080/a@b and git@example.com:me/repo.git",
		"postgres://app:${PASSWORD}@db/app",
		"make it an sk-learn-compatible-estimator",
		"call hf_hub_download_with_retries",
		"hash the password with argon2id or sha256",
		"change the password hashing to PBKDF2-SHA256",
		"the password should be longer",
		"password: hashedPassword,",
		"| Field | Type |\n|---|---|\n| password | string |",
		"| User | Password | Role |\n|---|---|---|",
		"add a --password flag and a --token option",
		"docker run -p 8080:80 mysql && mkdir -p build2/out",
		"mysql -u root -p shop",
		"all tests pass: 128/128",
		"fix the login on iPhone15",
		"pass config2 to the parser",
		"docker run -v $PWD:/app webapp2",
		"reset the password. tester12 cannot log in",
		"the login page/layout2 is broken, so log in with http://staging2/app",
		"PASSWORD_FILE=/run/secrets/db1",
		"PASSWORD_HASHER=argon2id",
		"the password reset is ticket AUTH-1234",
		"src/main/java/com/example/shop/CartControllerIntegrationTest",
		"修复 src/密码.go 里的错误",
	} {
		if got := Text(text); got != text {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}

func TestEveryRuleCanRun(t *testing.T) {
	if len(rules()) < 200 {
		t.Fatalf("only %d rules were loaded", len(rules()))
	}
	for _, r := range rules() {
		r.find(noise + " -a@b") // a pattern that does not compile panics
		if all := strings.Join(r.keywords, ""); all == "" || strings.ToLower(all) != all {
			t.Errorf("a rule has the keywords %q, so it would not run", r.keywords)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("my password is 密码是abc123 token=" + noise)
	f.Fuzz(func(t *testing.T, text string) {
		got := Text(text)
		if got != text && !strings.Contains(got, Mark) {
			t.Errorf("Text(%q) = %q: changed without a mark", text, got)
		}
		if utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("Text(%q) = %q: a character was split", text, got)
		}
	})
}

func BenchmarkText(b *testing.B) {
	for name, text := range map[string]string{
		"plain":    "run the tests again and commit if they pass",
		"keywords": "the api key check in auth.go should reject an expired token before they ask",
		"reply":    strings.Repeat("I changed the token check in auth.go, and the tests of the api pass. ", 60),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Text(text)
			}
		})
	}
}
