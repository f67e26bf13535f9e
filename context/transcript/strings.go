package transcript

import "strings"

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// between returns the text after the first open and before the next end.
func between(text, open, end string) (string, bool) {
	_, after, opened := strings.Cut(text, open)
	inside, _, ended := strings.Cut(after, end)
	return inside, opened && ended
}
func withUnixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// withoutLoneCR ends with LF the lines that end in CR alone, which moves no offset.
func withoutLoneCR(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return loneCR.Replace(text)
}

var loneCR = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// withoutElements removes every element of these names, with what it holds, and joins the text around it by a space.
func withoutElements(text string, names ...string) string {
	for _, name := range names {
		var kept []string
		for found := true; found; {
			var before string
			if before, text, found = cutElement(text, name); !isBlank(before) {
				kept = append(kept, strings.TrimSpace(before))
			}
		}
		text = strings.Join(kept, " ")
	}
	return text
}

// cutElement is [strings.Cut] for an element, whose closing tag may repeat its attributes. One that is never closed is text.
func cutElement(text, name string) (before, after string, found bool) {
	before, rest, opened := strings.Cut(text, "<"+name)
	attributes, rest, _ := strings.Cut(rest, ">")
	for more := opened && endsWord(attributes); more; {
		if _, rest, more = strings.Cut(rest, "</"+name); hasAnyPrefix(rest, ">", attributes+">") {
			return before, rest[strings.IndexByte(rest, '>')+1:], true
		}
	}
	return text, "", false
}
