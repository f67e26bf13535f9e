package setup

import "predict-lsp/internal/settings"

func typingOffers(settings.Settings) []Offer { return nil }
