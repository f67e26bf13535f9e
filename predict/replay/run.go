package replay

import (
	"context"
	"slices"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/predict"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/privacy"
)

// deepestHit is the longest list of guesses that is scored.
const deepestHit = 5

// A run is one pass over the steps. The engine and the baselines get a prompt only after they have predicted it.
type run struct {
	*Replay
	engine    *predict.Engine
	unaided   *predict.Engine // has neither model; nil unless engine has the typing model
	following map[*conversation]*following
	shell     shellHistory
	prompts   ngrams
	reader    *reader // nil unless reading ahead
	scores    *scores
}

// following is what is held of a conversation that has begun and not ended.
type following struct {
	box     *predict.Box
	unaided *predict.Box
	sent    int // turns that the box has
	replies ngrams
	read    int // turns that replies has
}

func (f *following) show(s step, turns []chat.Turn) {
	options := predict.BoxOptions{Root: s.Root, Host: s.Host}
	if f.box.SetConversation(s.ID, turns, options); f.unaided != nil {
		f.unaided.SetConversation(s.ID, turns, options)
	}
}

func (f *following) close() {
	if f.box.Close(); f.unaided != nil {
		f.unaided.Close()
	}
	f.box, f.unaided = nil, nil
}

// Run replays the prompts, and calls progress after each one that is scored.
func (r *Replay) Run(ctx context.Context, progress func()) (*Report, error) {
	s := r.options.Settings
	// A scratch engine stores nothing, and a private person's model was taken away by chooseModel.
	s.Enabled, s.Incognito, s.Ahead, s.FollowUps = true, false, "off", "on-request"
	run := &run{
		Replay: r, engine: predict.New(predict.Options{Memory: predict.Scratch, Replay: &s}),
		following: map[*conversation]*following{}, scores: r.newScores(),
	}
	defer run.engine.Close()
	if s.TypingModel != "" {
		local := s
		local.TypingModel, local.Model = "", ""
		run.unaided = predict.New(predict.Options{Memory: predict.Scratch, Replay: &local})
		defer run.unaided.Close()
	}
	if r.options.ReadAhead {
		run.reader = &reader{client: model.New(model.Options{Settings: s}), settings: s, readAhead: readAhead{Failures: map[string]int{}}}
		run.scores.report.ReadAhead = &run.reader.readAhead
		defer run.reader.close()
	}
	for _, step := range r.steps {
		if err := run.take(ctx, step); err != nil {
			return nil, err
		}
		if step.scored {
			progress()
		}
	}
	return run.scores.finish(), nil
}

func (r *run) take(ctx context.Context, s step) error {
	f := r.follow(s)
	start := time.Now()
	f.show(s, s.before())
	if s.scored {
		if err := r.score(ctx, s, f, start); err != nil {
			return err
		}
	}
	f.sent = s.at + 1
	f.show(s, slices.Clip(s.Turns[:f.sent]))
	if !privacy.IsPaste(s.prompt()) {
		r.shell = append(r.shell, s.prompt())
		r.prompts.learn(s.prompt())
	}
	if s.last {
		f.close()
		delete(r.following, s.conversation)
	}
	return ctx.Err()
}

// follow starts a new box after prompts that were copies, since the one open would learn them again.
func (r *run) follow(s step) *following {
	f := r.following[s.conversation]
	if f == nil {
		f = &following{}
		r.following[s.conversation] = f
	} else if slices.ContainsFunc(s.Turns[f.sent:s.at], isPrompt) {
		f.close()
	}
	if f.box == nil {
		if f.box = r.engine.Open(s.ID, ""); r.unaided != nil {
			f.unaided = r.unaided.Open(s.ID, "")
		}
	}
	return f
}

func (r *run) score(ctx context.Context, s step, f *following, start time.Time) error {
	prompt := s.prompt()
	opening, err := f.box.Forecast(ctx, "")
	if err != nil {
		return err
	}
	r.scores.openingWaits = append(r.scores.openingWaits, time.Since(start))
	seen, err := f.box.Inspect(ctx, 2*deepestHit) // the guards may drop some
	if err != nil {
		return err
	}
	r.scores.open(reply.Last(s.before()), prompt, opening, seen)
	if predicted, reached := reaching(opening, r.options.Settings.AheadReadFrom); reached && r.reader != nil {
		r.reader.measure(ctx, s, predicted)
	}

	keystrokes := &r.scores.report.Keystrokes
	keystrokes.Engine.typeOut(prompt, func(typed string) string {
		answer := opening
		if typed != "" {
			start := time.Now()
			answer = answerTo(ctx, f.box, typed)
			r.scores.keyWaits = append(r.scores.keyWaits, time.Since(start))
		}
		r.scores.note(prompt, typed, answer)
		return ghostOf(answer)
	})
	if f.unaided != nil {
		keystrokes.Unaided.typeOut(prompt, func(typed string) string { return ghostOf(answerTo(ctx, f.unaided, typed)) })
	}
	keystrokes.Shell.typeOut(prompt, r.shell.ghost)
	for _, turn := range s.before()[f.read:] {
		if !isPrompt(turn) || privacy.IsPaste(turn.Content) {
			f.replies.learn(turn.Content)
		}
	}
	f.read = s.at
	keystrokes.Ngram.typeOut(prompt, func(typed string) string { return ngramGhost(&r.prompts, &f.replies, typed) })
	return nil
}

// answerTo is empty if the replay was stopped.
func answerTo(ctx context.Context, box *predict.Box, typed string) predict.Answer {
	box.SetText([]byte(typed), 0)
	answer, wait := box.Suggest(predict.Request{Cursor: len(typed)})
	if wait != nil {
		answer, _ = wait(ctx)
	}
	return answer
}

func ghostOf(answer predict.Answer) string {
	if len(answer.Suggestions) == 0 {
		return ""
	}
	return answer.Suggestions[0].Ghost
}
