package local

import "strings"

// The phrases by which a reply is recognised, in lower case. Each matches at the start of a word.
var (
	offerQuestions = phrases(`want me|shall i|shall we|should i|should we|would you like|do you want|want to|can i|may i|ready|
proceed|go ahead|continue|ok to|okay to|sound good|look good|look right|approve|make sense|
ましょうか|ますか|よろしい|でしょうか|要我|需要我|是否|要不要|吗|嗎|할까요|드릴까요|
quer que|deseja|posso|gostaria|quieres|desea|puedo|te gustaría|soll ich|möchte|willst du|
veux-tu|voulez-vous|souhaite|dois-je|vuoi che|czy |хотите|хочешь|готов|продолж|мне `)
	offerStatements = phrases(`if you want|if you'd like|if you like|if you would like|say the word|like me to|want me to|
i can also|happy to|ご希望であれば|必要であれば|如果需要|如果你愿意|se quiser|si quieres|если хотите|если хочешь`)
	choiceWords = phrases(`which|what |how |where|or |どちら|どれ|どの|何|哪|还是|什么|qual |ou |cuál|qué |welche|oder |quel|
który|którą|како|что |или `)
	failureWords = phrases(`fail|error:|errors:|an error|errors remain|errors in|panic|traceback|exception:|crash|is broken|timed out|
does not compile|doesn't compile|does not build|doesn't build|not passing|don't pass|do not pass|exit code 1|exit status 1|
typeerror|syntaxerror|assertionerror|segmentation fault|
失敗|エラーが|失败|报错|실패|falh|falló|fallan|fallaron|falla|fehlgeschlagen|schlägt fehl|schlagen fehl|échou|échec|fallit|
nie powiod|nie przechodz|упал|падают|падает|ошибк|не прошл|не проход`)
	successWords = phrases(`tests pass|tests now pass|now pass|all pass|checks pass|tests are passing|is passing|all green|succeeds|
is fixed|now fixed|now works|通りました|成功しました|修正しました|已修复|全部通过|测试通过|passaram|corrigido|исправлен`)
	denials     = phrases(`no |0 |not |without|never|none|zero|longer`)
	repairWords = phrases(`fixed|resolved|handle|added|if |when |instead of|would |will `)
	editWords   = phrases(`added|updated|changed|fixed|created|edited|modified|implemented|refactored|renamed|removed|replaced|
rewrote|rewritten|wrote|moved|extracted|applied|made the change|done.|done!|done,|
修正しました|追加しました|更新しました|変更しました|作成しました|実装しました|編集しました|
已修改|已添加|已更新|已修复|已创建|已实现|修改了|添加了|更新了|修复了|已经|수정했|추가했|변경했|
adicionei|atualizei|corrigi|criei|alterei|añadí|añadido|actualicé|actualizado|corregí|corregido|modificado|
hinzugefügt|geändert|aktualisiert|behoben|ajouté|modifié|corrigé|mis à jour|aggiunto|modificato|aggiornato|
dodałem|zaktualizowałem|poprawiłem|zmieniłem|добавил|обновил|исправил|изменил|создал`)
	testWords      = phrases(`test|テスト|测试|테스트|тест|prueba`)
	commitWords    = phrases(`commit|コミット|提交|커밋|коммит|закоммит`)
	committedWords = phrases(`committed|commit created|コミットしました|コミット完了|已提交`)
	pushedWords    = phrases(`pushed|/pull/|pr created|merged|プッシュしました|push 完了|已推送`)
	nextWords      = phrases(`next|remaining|let me |i'll |i will |次に|次は|下一步|接下来|próxim|далее|следующ|następn`)
)

func phrases(list string) []string { return strings.Split(strings.ReplaceAll(list, "\n", ""), "|") }
