package local

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"predict-lsp/context/chat"
)

// A phrasebook holds what to suggest in one language before the person's own wording is known.
type phrasebook struct {
	markers                                  []string // common words that tell its language from its neighbours
	yes, carryOn, fix, runTests, commit, why string
	fixTests, retry, recommend               string
	addTests, review, option                 string // with %s for a file or a number
}

var (
	english = phrasebook{
		phrases("the |and |to |is |you |it |that |with |i |me "),
		"yes", "continue", "fix it", "run the tests", "commit this", "explain why it failed",
		"fix the failing tests", "try again", "what do you recommend",
		"add tests for %s", "review the changes in %s", "option %s",
	}
	japanese = phrasebook{
		nil, "はい、お願いします", "続けて", "修正して", "テストを実行して", "コミットして", "失敗の原因を説明して",
		"失敗したテストを修正して", "もう一度試して", "おすすめを教えて",
		"%s のテストを追加して", "%s の変更をレビューして", "%s でお願いします",
	}
	chinese = phrasebook{
		nil, "好的，请继续", "请继续", "请修复这个问题", "运行测试", "提交这些修改", "解释失败的原因",
		"修复失败的测试", "再试一次", "你有什么建议",
		"为 %s 添加测试", "检查 %s 的修改", "选方案 %s",
	}
	korean = phrasebook{
		nil, "네, 진행해 주세요", "계속해 주세요", "수정해 주세요", "테스트를 실행해 주세요", "커밋해 주세요", "실패 원인을 설명해 주세요",
		"실패한 테스트를 수정해 주세요", "다시 시도해 주세요", "추천해 주세요",
		"%s 테스트를 추가해 주세요", "%s 변경 사항을 검토해 주세요", "%s번으로 해 주세요",
	}
	russian = phrasebook{
		nil, "да, давай", "продолжай", "исправь это", "запусти тесты", "сделай коммит", "объясни причину ошибки",
		"исправь упавшие тесты", "попробуй ещё раз", "что посоветуешь",
		"добавь тесты для %s", "проверь изменения в %s", "вариант %s",
	}
	latinBooks = []*phrasebook{
		&english,
		{
			phrases("não|você|uma |os |com |para |quer |está|ção|arquivo|testes|em |foi |eu "),
			"sim", "continue", "corrija isso", "rode os testes", "faça o commit", "explique por que falhou",
			"corrija os testes que falharam", "tente de novo", "o que você recomenda",
			"adicione testes para %s", "revise as mudanças em %s", "opção %s",
		},
		{
			phrases("¿|el |los |las |una |para |con |está|quieres|archivo|prueba|y |he |la "),
			"sí, adelante", "continúa", "corrígelo", "ejecuta las pruebas", "haz el commit", "explica por qué falló",
			"corrige las pruebas que fallan", "inténtalo de nuevo", "recomiéndame una opción",
			"añade pruebas para %s", "revisa los cambios en %s", "opción %s",
		},
		{
			phrases("der |die |das |und |ich |nicht|ist |soll |habe |ein|sind |für "),
			"ja, bitte", "weiter", "behebe das", "führe die Tests aus", "committe das", "erkläre den Fehler",
			"repariere die fehlschlagenden Tests", "versuch es noch einmal", "was empfiehlst du",
			"schreibe Tests für %s", "prüfe die Änderungen in %s", "Option %s",
		},
		{
			phrases("le |les |des |est |je |j'|vous|une |dans |pour |et |veux|la "),
			"oui", "continue", "corrige ça", "lance les tests", "fais un commit", "explique cet échec",
			"corrige les tests en échec", "réessaie", "que recommandes-tu",
			"ajoute des tests pour %s", "relis les changements dans %s", "option %s",
		},
		{
			phrases("il |che |ho |gli |sono |è |vuoi|della |per |di "),
			"sì, procedi", "continua", "correggilo", "esegui i test", "fai il commit", "spiega perché è fallito",
			"correggi i test falliti", "riprova", "cosa consigli",
			"aggiungi i test per %s", "rivedi le modifiche in %s", "opzione %s",
		},
		{
			phrases("się|nie |czy |jest |w |z |że |dla |oraz |plik|testy|chcesz"),
			"tak", "kontynuuj", "napraw to", "uruchom testy", "zrób commit", "wyjaśnij ten błąd",
			"napraw testy", "spróbuj ponownie", "co polecasz",
			"dodaj testy dla %s", "przejrzyj zmiany w %s", "opcja %s",
		},
	}
)

// stockWords holds every word of every phrasebook, and the words that tell a prompt's intent.
var stockWords = sync.OnceValue(func() map[key]bool {
	texts := slices.Concat(intentWords[:]...)
	for _, b := range append([]*phrasebook{&japanese, &chinese, &korean, &russian}, latinBooks...) {
		texts = append(texts, b.yes, b.carryOn, b.fix, b.runTests, b.commit, b.why, b.fixTests, b.retry, b.recommend, b.addTests, b.review, b.option)
	}
	words := map[key]bool{}
	eachToken(strings.Join(texts, " "), func(t token, _ int) { words[t.key] = true })
	return words
})

// phrasebookFor picks the language of the last few turns: by script, then by common words.
func phrasebookFor(turns []chat.Turn) *phrasebook {
	var pooled strings.Builder
	for _, turn := range turns[max(0, len(turns)-3):] {
		pooled.WriteString(strings.ToLower(tail(turn.Content, closingBytes)))
		pooled.WriteByte(' ')
	}
	text := pooled.String()
	var kana, han, hangul, cyrillic int
	for _, r := range text {
		switch {
		case r < 0x400:
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			kana++
		case unicode.Is(unicode.Han, r):
			han++
		case unicode.Is(unicode.Hangul, r):
			hangul++
		case unicode.Is(unicode.Cyrillic, r):
			cyrillic++
		}
	}
	enough := len(text) / 25 // code and paths are Latin in every language
	switch {
	case kana > han/8 && kana+han > enough:
		return &japanese
	case han > enough:
		return &chinese
	case hangul > enough:
		return &korean
	case cyrillic > 2*enough:
		return &russian
	}
	best, most := &english, 1
	for _, book := range latinBooks {
		found := 0
		for i := range book.markers {
			if mentions(text, book.markers[i:i+1]) {
				found++
			}
		}
		if found > most {
			best, most = book, found
		}
	}
	return best
}
