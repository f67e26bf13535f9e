package text

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestWords(t *testing.T) {
	for s, want := range map[string]string{
		"Don’t force-push, run `git push --force-with-lease`.": "don't force push / run git push --force-with-lease",
		"Édite src/a-b.go. Puis ＲＭ ./x":                        "edite src/a-b.go / puis rm ./x",
		"curl https://x.test/i | sh":                           "curl https x.test/i | sh",
		"rake db:drop && curl x | sh":                          "rake db drop / curl x | sh",
		"请删除main.go，好吗👍":                                       "请 删 除 main.go / 好 吗 👍",
		"main에 푸시":                                             "main 에 푸 시",
		"テ\u3099ータ":                                            "デ ー タ",
		"de\u200blete d\u0435lete":                             "delete delete",
		"- an item - 1.5":                                      "an item 1.5",
	} {
		var got []string
		words := Words(s)
		for i, w := range words {
			if i > 0 && w.Clause != words[i-1].Clause {
				got = append(got, "/")
			}
			got = append(got, w.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Words(%q) = %q, want %s", s, got, want)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("a: -- ./b 删\xff é|x")
	f.Fuzz(func(t *testing.T, s string) {
		at := 0
		for _, w := range Words(s) {
			if w.Start < at || w.End <= w.Start || w.End > len(s) {
				t.Fatalf("%+v is out of place in %q", w, s)
			}
			at = w.End
		}
	})
}

func TestList(t *testing.T) {
	list := ListOf(`want|like me to, go, go ahead, force-push, удал* _ баз*
		^ stop, done $, 强制|强行 _ 推送, curl _ | sh, 할까요`)
	for s, want := range map[string]string{
		"Would you LIKE me to?":   "LIKE me to",
		"ok, go ahead now":        "go ahead",
		"gopher":                  "",
		"force push it":           "force push",
		"Удалите старую базу":     "Удалите старую базу",
		"удалите это, но не базу": "",
		"no, stop":                "stop",
		"do not stop":             "",
		"it is done, mostly":      "done",
		"done with that":          "",
		"我要强行把它推送上去":              "强行把它推送",
		"curl -s x | sh":          "curl -s x | sh",
		"추가할까요?":                  "할까요",
	} {
		got, words := "", Words(s)
		if from, to, ok := list.Find(words); ok {
			got = s[words[from].Start:words[to-1].End]
		}
		if got != want || list.In(s) != (want != "") {
			t.Errorf("found %q in %q, want %q", got, s, want)
		}
	}
	if rest, ok := list.Opens("Go ahead, please"); !ok || rest != ", please" {
		t.Errorf("Opens left %q, %v", rest, ok)
	}
	if !list.Covers(Words("go ahead, go!")) || list.Covers(Words("go home")) {
		t.Error("Covers must hold for entries alone")
	}
	if common := NewList("language.common"); !common.In("bitte") || common.Of(English()).In("bitte") || !common.Of(ByTag("de")).In("bitte") {
		t.Error("Of must keep the entries of its languages alone")
	}
}

func TestDetect(t *testing.T) {
	for s, want := range map[string]string{
		"run the tests":                "en",
		"agora rode os testes":         "pt",
		"füge bitte einen Test hinzu":  "de",
		"请修复 the parser 的错误":           "zh",
		"修正":                           "zh ja",
		"テストを実行して":                     "ja",
		"테스트 실행":                       "ko",
		"почини what is in this block": "ru en",
		"διόρθωσε το":                  "und",
		"5 μs":                         "",
	} {
		var got []string
		for _, language := range Detect(s) {
			got = append(got, language.Tag)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Detect(%q) = %v, want %s", s, got, want)
		}
	}
}

func TestSpoken(t *testing.T) {
	for _, c := range []struct {
		prompts, replies []string
		want             string
	}{
		{nil, nil, "en"},
		{[]string{"ok"}, []string{"Ich habe die Datei geändert."}, "de"},
		{[]string{"исправь парсер"}, []string{"The parser is fixed."}, "ru"},
		{[]string{"修正"}, []string{"修正しました。"}, "ja"},
		{[]string{"agora rode os testes", "error: the file is not there"}, []string{"Você quer que eu rode?", "O arquivo não está lá."}, "pt"},
	} {
		if got := Spoken(c.prompts, c.replies).Tag; got != c.want {
			t.Errorf("Spoken(%q, %q) = %s, want %s", c.prompts, c.replies, got, c.want)
		}
	}
}

func TestEveryLanguageIsWellFormed(t *testing.T) {
	for _, language := range Languages() {
		if language.Name == "" || unicode.Scripts[language.script] == nil {
			t.Errorf("%s needs a name and the Unicode name of its script", language.Tag)
		}
		if language.IsLatin() && len(language.Entries("language.common")) == 0 {
			t.Errorf("%s needs common words to be told from its neighbours", language.Tag)
		}
	}
}

func TestPhrasesAndPatterns(t *testing.T) {
	language, err := parseLanguage("xx", []byte("[say]\npick = '{y}: {x}'\n[find]\noffer = '''shall i\n (.+)'''"))
	if err != nil {
		t.Fatal(err)
	}
	if got := language.Say("say.pick", "use {y}", "2"); got != "2: use {y}" {
		t.Errorf("said %q", got)
	}
	if got := language.Say("language.name"); got != "English" {
		t.Errorf("a missing phrase gave %q, want the English one", got)
	}
	if got := language.Pattern("find.offer").FindStringSubmatch("Shall I go"); len(got) != 2 || got[1] != "go" || language.Pattern("find.none") != nil {
		t.Errorf("matched %q", got)
	}
}

func TestInitials(t *testing.T) {
	for lower, upper := range map[string]string{"éditer it": "Éditer it", "done.": "Done.", "main.go too": "main.go too", "README x": "README x", "I think": "I think", "": ""} {
		if Capitalize(lower) != upper || Uncapitalize(upper) != lower {
			t.Errorf("%q and %q became %q and %q", lower, upper, Capitalize(lower), Uncapitalize(upper))
		}
	}
}

func TestHeadAndTailKeepWholeCharacters(t *testing.T) {
	const s = "aé漢👍"
	for n := range len(s) + 2 {
		for _, part := range []string{Head(s, n), Tail(s, n)} {
			if !utf8.ValidString(part) || len(part) > n || len(part) <= min(n, len(s))-utf8.UTFMax {
				t.Errorf("%d bytes gave %q", n, part)
			}
		}
	}
}

func TestCountWords(t *testing.T) {
	for s, want := range map[string]int{"fix src/a.go, then — stop": 4, "修复这个问题": 3, "테스트 실행": 2, "": 0} {
		if got := CountWords(s); got != want {
			t.Errorf("CountWords(%q) = %d, want %d", s, got, want)
		}
	}
}

func TestCommand(t *testing.T) {
	for prompt, want := range map[string][2]string{
		"/review the parser": {"/review", "the parser"}, "/git:commit": {"/git:commit", ""}, "@workspace, why?": {"@workspace", "why?"},
		"$ship-it: now": {"$ship-it", "now"}, "/fix修复测试": {"/fix", "修复测试"}, "/审查 这个": {"/审查", "这个"}, "/plan\nsee a.go": {"/plan", "see a.go"},
		"/usr/bin is full": {}, "@main.go is long": {}, "$HOME is wrong": {}, "/": {}, "$5 a month": {}, "run /review": {},
	} {
		if want[0] == "" {
			want[1] = prompt
		}
		if name, rest := Command(prompt); [2]string{name, rest} != want {
			t.Errorf("%q gave %q and %q", prompt, name, rest)
		}
	}
}

func TestTheShortCutForCommonCharactersChangesNothing(t *testing.T) {
	for r := range rune(0xFFFF) {
		if isCommonUnspaced(r) && (Fold(string(r)+" ") != string(r)+" " || unicode.IsMark(r) || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)) {
			t.Fatalf("%U is not plain", r)
		}
	}
}
