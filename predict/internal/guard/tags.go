package guard

// tags holds the tag of each bit of a language. A script that several languages share has that of its commonest.
var tags = []string{"en", "es", "pt", "fr", "de", "it", "pl", "nl", "zh", "ja", "ru", "ko", "ar", "he", "el", "th", "hi", "bn", "ta", "ka", "hy"}

// Languages returns the tags of the languages that text could be in, with those in Latin letters last.
func Languages(text string) []string {
	var found []string
	all := languagesOf(text)
	for _, set := range []language{all &^ latin, all & latin} {
		for i, tag := range tags {
			if set&(1<<i) != 0 {
				found = append(found, tag)
			}
		}
	}
	return found
}
