package redact

import (
	"slices"
	"strings"

	"predict-lsp/context/text"
)

// longestKey is the size in bytes of a private key with room to spare.
const longestKey = 16 << 10

// argument is one word of a command line.
const argument = `(?:"([^"\n]{3,200})"|'([^'\n]{3,200})'|([^\s"'\x60-][^\s"'\x60]+[^\s"'\x60.,;)]))`

// passwordFlags are the short options that take a password, which mean other things to other programs.
var passwordFlags = []struct{ programs, flag string }{
	{"mysql|mariadb|7z|unrar", `-p`},
	{"sshpass|mongo|login", `-p ?`},
	{"redis-cli|valkey-cli", `-a `},
	{"sqlcmd|mosquitto_|unzip|zip|ipmitool", `-P ?`}, //nolint:misspell // the broker is spelt so
	{"ldap", `-w ?`},
	{"curl|http|wget", `(?:-u|-a|--user|--auth)[ =]?["']?[^\s:/]+:`},
	{"smbclient", `-U ?[^\s%]+%`},
	{"htpasswd", `-\w*b\w* (?:\S+ ){1,2}`},
	{"ssh-keygen", `-[NP] `},
	{"lftp", `-u ?[^\s,]+,`},
	{"gh secret", `(?:-b|--body)[ =]`},
	{"openssl", `(?:-k |-pass\w* pass:)`},
}

// writtenRules cover the secrets in commands, addresses, headers and tables that a scanner of source files does not look for.
func writtenRules() []rule {
	literal, chosen := secretIs(isLiteral), secretIs(likePassword)
	notProse := secretIs(func(secret string) bool { return isLiteral(secret) && !describesPassword(secret) && !isReply(secret) })
	rules := []rule{
		{ // a pasted key is often cut short, and a diff may show only its end
			keywords: []string{"private key"}, longest: longestKey,
			find: matching(`-----BEGIN[ A-Z0-9]*PRIVATE KEY[ A-Z]*-----(?:(?s:.*?)-----END[ A-Z0-9]*-----|(?:(?:\s|\\n)*[A-Za-z0-9+/=]{16,})+)|`+
				`([A-Za-z0-9+/=]+)(?:\\n|[\s"'+,-])*-----END[ A-Z0-9]*PRIVATE KEY`, nil),
		},
		{
			keywords: []string{"://"},
			find: func(text string) []span {
				if !strings.Contains(text, "@") {
					return nil
				}
				return inAddress(text)
			},
		},
		{ // an address without its scheme, at the usual port of a database or proxy
			keywords: []string{":5432", ":3306", ":1433", ":6379", ":27017", ":5672", ":9200", ":3128", ":8080"},
			find:     matching(`(?:^|[\s"'\x60=])[\w.-]+:([^\s/]+)@[\w.-]+:\d{4}`, literal),
		},
		{keywords: []string{":5432:", ":*:"}, find: matching(`:(?:5432|\*):[\w*-]+:[\w*-]+:([^\s"'\x60]+)`, literal)}, // .pgpass
		{keywords: []string{"@tcp(", "@unix("}, find: matching(`\w:(\S+)@(?:tcp|unix)\(`, literal)},
		{keywords: []string{"sqlplus", "jdbc:oracle"}, find: matching(`\w/([^\s/]+)@`, literal)},
		{keywords: []string{"pwd="}, find: matching(`(?i); ?pwd=(?:\{([^}\n]+)\}|([^;\s"']+))`, literal)},
		{ // well-known prefixes at any plausible length, since vendors change theirs
			keywords: []string{"sk-", "k_live_", "k_test_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "akia", "asia", "aiza", "hf_", "gsk_", "xai-", "npm_", "whsec_"},
			find: matching(`\b(?:(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|hf_|gsk_|xai-|npm_|whsec_)[\w-]{16,}|A[KS]IA[A-Z0-9]{16}\b)`,
				secretIs(func(secret string) bool { return !isIdentifier(secret) })),
		},
		{
			keywords: []string{"bearer", "authorization"},
			find: matching(`(?i)(?:\bbearer|authorization["']?:\s*["']?(?:basic|token))\s+([\w.~+/-]{7,}[\w+/-]=*)`,
				secretIs(func(secret string) bool { return !isWord(secret) && isLiteral(secret) })),
		},
		{
			keywords: []string{"cookie", "sid=", "sessionid=", "sig=", "signature=", "auth=", "csrf", "jwt="},
			find:     withToken(matching(`(?i)(?:cookie:[^\n=]*|; ?session\w*|sess(?:ion)?id|\bsid|\bsig|signature|auth|csrf\w*|jwt)=([\w%.+/=-]+\w)`, secretIs(mixed(10)))),
		},
		{keywords: []string{"password>", "secret>", "token>", "key>", "pwd>"}, find: matching(`(?i)<[\w:-]*(?:password|pwd|secret|token|api-?_?key)>\s*([^<\n]*[^<\s])\s*</`, literal)},
		{keywords: []string{`password"`}, find: matching(`(?i)(?:name|key)="[\w.:-]*password"\s+value="([^"\n]+)"`, literal)},
		{keywords: []string{"identified ", "password '"}, find: matching(`(?i)(?:identified (?:with \w+ )?by|(?:with|login|encrypted) password) ['"]([^'"\n]+)['"]`, literal)},
		{keywords: []string{"sudo -s", "-stdin"}, find: matching(`echo (?:-n )?`+argument+` ?\|[^|\n]*(?:sudo -S|--password-stdin)`, literal)},
		{keywords: []string{"-pass", "-pw", "storepass", "keypass"}, find: matching(`(?:\s|^)(?:--[\w-]*(?:password|passwd|passphrase|pass|pwd?)|-(?:store|key)pass|-[Pp]assword)[ =]`+argument, notProse)},
		{keywords: []string{"-token", "-secret", "-key", "-apikey", "-auth"}, find: matching(`--[\w-]*(?:token|secret|key|auth)[ =]`+argument, chosen)},
		{ // a longer name, or one with a remark or a type
			keywords: slices.Concat([]string{"pass", "psk", "_auth"}, vocabulary()["password"]),
			find: withToken(matching(`(?:[A-Z]PASS|PASS(?:WORD)?_[A-Z_\d]+|_AUTH|(?i:\bpsk|(?:{password})\**(?: \([^)\n]{1,30}\)|: str(?:ing)?)))`+assigned+value+
				`|(?i:(?:{password}|secret|token|_key)["']?,?\s*["']?value)`+assigned+value, chosen)),
		},
		{keywords: []string{"password(", "login(", "auth=(", "auth("}, find: matching(`(?i)(?:password\(|(?:login|auth=?)\(["'][^"'\n]+["'], ?)["']([^"'\n]+)["']\)`, chosen)},
		{
			keywords: []string{"requirepass", "securestring", "add_user", "/user:", "/p:"},
			find:     matching(`(?i)(?:requirepass |-securestring (?:-string )?|add_user \S+ |/user:\S+ |/u:\S+ /p:)`+argument, chosen),
		},
		{keywords: []string{"chpasswd"}, find: matching(`:([^\s"']+)["']? ?\|[^|\n]*chpasswd`, literal)},
		{keywords: slices.Concat([]string{"pass", "pwd", "key"}, vocabulary()["password"], vocabulary()["key"], vocabulary()["joined_name"]), longest: 2000, find: inTables},
	}
	for _, p := range passwordFlags {
		rules = append(rules, rule{
			keywords: strings.Split(p.programs, "|"),
			find:     withOption(matching(`\b(?:`+p.programs+`)\w*(?: +(?:\\\n)?[^\s|;&]+){0,12}? +`+p.flag+argument, isPasswordArgument)),
		})
	}
	return rules
}

var (
	inAddress = matching(`://[^\s:/@]*:(\S+)@[\w\[]`, secretIs(func(secret string) bool { return isLiteral(secret) && !notUserInfo().MatchString(secret) }))

	notUserInfo = text.Lazy(`^\d{2,5}[/?]|://|^//`)
	ports       = text.Lazy(`^\d{1,5}(?::\d+)*$`)
)

func withOption(find func(string) []span) func(string) []span {
	return func(text string) []span {
		if !strings.Contains(text, " -") {
			return nil
		}
		return find(text)
	}
}

// isPasswordArgument tells a password from the port that the same letter gives to other programs, and from -parallel.
func isPasswordArgument(text string, found match) bool {
	secret := found.secret.in(text)
	return isLiteral(secret) && !ports().MatchString(secret) && !isReply(secret) &&
		!slices.Contains([]string{"parallel", "password", "port", "path", "print", "prune"}, "p"+secret)
}

var (
	secretHeading = worded(`(?i)^(?:[\pL_-]+[ _]){0,2}(?:({password}|{joined_name}|pwd|pass)|` + keyNames + `)(?: \(.*\))?$`)
	tableRule     = text.Lazy(`^[\s|:+-]*-[\s|:+-]*$`)
)

// inTables finds the cells below a heading that names a secret, and the cell beside one that does.
func inTables(text string) (secrets []span) {
	columns := map[int]bool{} // to whether a plain word there is a secret
	lines := slices.Collect(strings.Lines(text))
	end := 0
	for i, line := range lines {
		end += len(line)
		cells := cellsOf(text, span{end - len(line), end})
		if len(cells) < 2 {
			clear(columns)
			continue
		}
		ruled := i+1 < len(lines) && tableRule().MatchString(lines[i+1])
		for column, cell := range cells {
			if plainToo, secret := columns[column]; secret && isSecretCell(cell.in(text), plainToo) {
				secrets = append(secrets, cell)
			}
			heading := secretHeading().FindStringSubmatch(cell.in(text))
			if heading == nil {
				continue
			}
			password := heading[1] != "" && !strings.EqualFold(heading[1], "pass")
			if ruled || !strings.Contains(line, "|") {
				columns[column] = password && ruled
			} else if column+1 < len(cells) && isSecretCell(cells[column+1].in(text), password) {
				secrets = append(secrets, cells[column+1])
			}
		}
	}
	return secrets
}

func isSecretCell(cell string, plainToo bool) bool {
	return !strings.Contains(cell, " ") && (likePassword(cell) ||
		plainToo && len(cell) >= shortestPassword && isLiteral(cell) && !describesPassword(cell) && strings.Trim(cell, "-:") != "")
}

// cellsOf cuts a row of a Markdown table, or of values between tabs, bare commas or semicolons.
func cellsOf(text string, line span) (cells []span) {
	row := line.in(text)
	separator := "|"
	if !strings.Contains(row, separator) {
		if separator = "\t"; !strings.Contains(strings.TrimSpace(row), separator) {
			if separator = ","; !strings.Contains(row, separator) {
				separator = ";"
			}
		}
	}
	if !strings.Contains(row, separator) || (separator == "," || separator == ";") && strings.Contains(row, separator+" ") {
		return nil
	}
	at := line.start
	for cell := range strings.SplitSeq(row, separator) {
		cells, at = append(cells, trimmed(text, span{at, at + len(cell)}, " \r\n*`\"'", " \r\n*`\"'")), at+len(cell)+1
	}
	return cells
}

// encodedKeys finds long runs of base64, which is all that shows of a private key when its middle is cut out,
// and the short line that ends one.
func encodedKeys(text string) (secrets []span) {
	const shortest, betweenLines = 44, " \t\r\n\"'+-,\\"
	isBase64 := func(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' }
	last := -1
	for run := range runsOf(text, isBase64) {
		if last < 0 && run.end-run.start < shortest-2 {
			continue
		}
		if run = trimmed(text, run, "+", ""); run.start == run.end { // a diff's sign
			continue
		}
		for padding := 0; padding < 2 && strings.HasPrefix(text[run.end:], "="); padding++ {
			run.end++
		}
		encoded := run.in(text)
		whole := len(encoded) >= shortest && hasBothCases(encoded) && breaksIn(encoded)*3 >= len(encoded) && !isPath(encoded)
		ending := last >= 0 && last < run.start && strings.Contains(text[last:run.start], "\n") && strings.Trim(text[last:run.start], betweenLines) == "" &&
			(len(encoded)%4 == 0 && strings.HasSuffix(encoded, "=") || looksRandom(encoded))
		if last = -1; whole || ending {
			secrets, last = append(secrets, run), run.end
		}
	}
	return secrets
}
