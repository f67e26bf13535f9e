package redact

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"
)

// These are cut in two, so that no scanner finds them.
var passwords = []string{"otter" + "77", "Winter" + "2031!", "p@ss" + "W0rd#1", "Käse" + "brot9", "Pl4(" + "tyPus7", noise[:11]}

func TestTheOrdinaryWaysToGiveAPassword(t *testing.T) {
	for _, form := range []string{
		"__Password__: %s", "- **DB password**: `%s`", "*password:* %s", "Password: **%s**", "password:\r\n  %s\r\nuser: ann", "the password is:\n```\n%s\n```",
		"Passwort：%s", "password - %s", "pw: %s", "user ann, pass: %s", "Пароль от базы: %s", "the password is “%s”",
		"| user | password |\n|---|---|\n| ann | %s |", "| Host | db1 |\n| **Password** | `%s` |", "name,password\nann,%s\n", "name\tpassword\nann\t%s",
		"Host=h;Uid=ann;PWD=%s;Pooling=true", "host=h password=%s dbname=app", "amqp://ann:x/%s@mq:5672/", "ann:%s@tcp(db:3306)/app", "try ann:%s@db.example:5432", "db:5432:app:ann:%s", "the pasword is %s", "sqlplus ann/%s@orcl",
		"<db:Password>%s</db:Password>", `<add key="DbPassword" value="%s"/>`, "create user ann identified by '%s';",
		"mysqldump -h db -u ann -p%s shop", "sshpass -p '%s' scp a b:", "az login -u ann -p %s", "redis-cli -h cache -a %s", "sqlcmd -S db -U sa -P %s",
		"curl -s -u ann:%s https://example.com", "unzip -P %s a.zip", "ldapsearch -x -w %s", "tool --db-password %s --fast", "deploy --api-key=%s", "echo %s | sudo -S ls",
		"change ann's password on the test box to %s", "my password will be %s from now on", "use %s as the root password", "%s is my wifi password",
		"the creds are ann / %s", "login: ann / %s", "密码改成 %s",
	} {
		for _, password := range passwords {
			text := strings.Replace(form, "%s", password, 1)
			if got := Text(text); strings.Contains(got, password[:4]) || strings.Contains(got, password[len(password)-4:]) {
				t.Errorf("Text(%q) = %q", text, got)
			}
		}
	}
}

func TestAPasswordBesideAnAccountOrALongerName(t *testing.T) {
	for _, form := range []string{
		"pw %s", "user ann pass %s", "the pass for the database is %s", "pwd for root: %s", "p/w: %s",
		"log in as ann with %s", "sign in with ann@example.com / %s", "log in with ann:%s", "creds ann/%s", "use ann/%s to log in",
		"I reset the password. It's %s now", "Here is the password. %s", "### Password\n%s\n", "type %s in the password box",
		"DBPASS=%s", "DB_PASSWORD_PROD=%s", "REDIS_AUTH=%s", `psk="%s"`, "Password (staging): %s", "password: str = '%s'",
		"- name: DB_PASSWORD\n  value: %s", `{"name":"DB_PASSWORD","value":"%s"}`, `setPassword("%s")`, "get(url, auth=('ann', '%s'))",
		"| env | password (db) |\n|-|-|\n| a | %s |", "user;password\nann;%s", "requirepass %s", "echo 'ann:%s' | sudo chpasswd",
		"ssh-keygen -t ed25519 -N %s", "gh secret set DB --body %s", "lftp -u ann,%s host", "plink -pw %s host", "ConvertTo-SecureString '%s' -AsPlainText",
	} {
		for _, password := range passwords[:4] {
			if got, want := Text(strings.Replace(form, "%s", password, 1)), strings.Replace(form, "%s", Mark, 1); got != want {
				t.Errorf("%q in %q became %q", password, form, got)
			}
		}
	}
}

func TestAnAnswerToARequestForASecret(t *testing.T) {
	for _, test := range []struct{ question, answer, want string }{
		{"I need the admin password to go on.", "it's " + passwords[0], "it's " + Mark},
		{"Done so far.\n\nCould you paste your API key?", "sure, `" + noise[:9] + "` thanks", "sure, `" + Mark + "` thanks"},
		{"What's the password for the vault?", "marzipan", Mark},
		{"What is the PIN?", "4821", Mark},
		{"Please enter the passphrase.", "purple monkey dishwasher", Mark},
		{"数据库密码是什么？", passwords[0], Mark},
		{"What's the sudo pw?", passwords[0], Mark},
		{"[sudo] password for ann:", passwords[0], Mark},
		{"The password was rejected.", "try " + passwords[0], "try " + Mark},
		{"Please give me the password.\n\n" + strings.Repeat("Meanwhile I tidied the code. ", 20), passwords[0], Mark},
		{"What is the password?", "I had a look in the vault and I think that it is " + passwords[0], "I had a look in the vault and I think that it is " + Mark},
		{"The password test failed.", "try release7", "try release7"},
		{"What is the password?", "skip", "skip"},
		{"What is the password?", "look in the env file", "look in the env file"},
		{"What is the password?", "$DB_PASSWORD", "$DB_PASSWORD"},
		{"Should I hash the password with bcrypt or argon2id?", "argon2id", "argon2id"},
		{"Should I hash the password with bcrypt or scrypt?", "bcrypt", "bcrypt"},
		{"Which branch should I use?", "release7", "release7"},
	} {
		if got := secretsOf([]string{test.question, test.answer}).Text(test.answer); got != test.want {
			t.Errorf("after %q, %q became %q", test.question, test.answer, got)
		}
	}
}

func randomString(r *rand.Rand, alphabet string, length int) string {
	made := make([]byte, length)
	for i := range made {
		made[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(made)
}

func TestMostRandomStringsAreUnexplained(t *testing.T) {
	const lower, digits, tries = "abcdefghijklmnopqrstuvwxyz", "0123456789", 500
	letters := lower + strings.ToUpper(lower)
	r := rand.New(rand.NewPCG(1, 2))
	for _, kind := range []struct {
		alphabet      string
		length, least int
	}{
		{letters + digits, 12, 92}, {letters + digits, 20, 98}, {letters + digits + "+/", 40, 97}, {letters + digits + "-_", 32, 98},
		{letters + digits + "!@#$%^&*", 14, 95}, {lower + digits, 20, 93}, {letters, 20, 95}, {digits + "abcdef", 32, 99},
	} {
		hidden := 0
		for range tries {
			secret := randomString(r, kind.alphabet, kind.length)
			if got := Unexplained("try " + secret + " there"); !strings.Contains(got, secret[3:10]) {
				hidden++
			}
		}
		if hidden*100 < kind.least*tries {
			t.Errorf("hid %d%% of %d characters from %s", hidden*100/tries, kind.length, kind.alphabet)
		}
	}
}

func TestNamesPathsAndCommitsAreExplained(t *testing.T) {
	const hash = "3f786850e387550fdab836ed7e6dc881de23001b"
	for _, text := range []string{
		"revert " + hash, "see 3f78685 and 9fceb02d0ae5", "open dist/index-" + noise[:8] + ".js", "cd /tmp/" + noise[:10] + "/src", `C:\Users\ann\` + noise[:10],
		"utf8ToBase64Url XMLHttpRequest getElementsByTagName x86_64-unknown-linux-gnu i18nProvider k8sClientV1beta1",
		"2031-04-05T10:20:30Z v1.22.3-rc.1 ECONNREFUSED llama-3.1-70b-instruct https://example.com/a/b/commit/" + hash,
	} {
		if got := UnexplainedAlone(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, lead := range []string{"try ", "share ", "for gitea use ", "a different one: "} {
		if Unexplained(lead+hash) != lead+hash || UnexplainedAlone(lead+hash) != lead+Mark {
			t.Errorf("after %q, a hash should complete, and not be kept", lead)
		}
	}
	for _, address := range []string{"https://example.com/hooks/", "chat.example.com/hooks/"} {
		if got := Unexplained(address + noise[:24]); got != address+Mark {
			t.Error(got)
		}
	}
}

func TestEverySliceOfAPrivateKey(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(randomString(rand.New(rand.NewPCG(3, 4)), noise+"\x00\x81\x9f\xc3\xe7\xfe", 400)))
	var lines []string
	for ; len(encoded) > 64; encoded = encoded[64:] {
		lines = append(lines, encoded[:64])
	}
	lines = append(lines, encoded, "-----END EC "+"PRIVATE KEY-----")
	for _, sign := range []string{"", " ", "+", "-", "+    "} {
		for from := range len(lines) - 2 {
			for to := from + 1; to <= len(lines); to++ {
				got := Text(sign + strings.Join(lines[from:to], "\n"+sign))
				for _, line := range lines[:len(lines)-1] {
					if strings.Contains(got, line[4:16]) {
						t.Fatalf("lines %d to %d after %q: %s", from, to, sign, got)
					}
				}
			}
		}
	}
}
