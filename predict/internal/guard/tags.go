package guard

import "predict-lsp/context/text"

// Languages returns the tags of text.Detect's languages.
func Languages(s string) []string {
	var tags []string
	for _, language := range text.Detect(s) {
		tags = append(tags, language.Tag)
	}
	return tags
}
