package neural

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

type (
	weather struct{ raining float32 }
	outing  struct {
		indoors float32
		noise   [2]float32
	}
)

// trained knows that an outing is good if it is indoors exactly when it rains, which no single layer can learn.
func trained() Net[weather, outing] {
	random := rand.New(rand.NewPCG(1, 2))
	groups := make([]Group[weather, outing], 500)
	for i := range groups {
		groups[i].Shared.raining = float32(i % 2)
		groups[i].Rows = []outing{{0, [2]float32{random.Float32()}}, {1, [2]float32{random.Float32()}}}
	}
	return Train(groups, func(group int, outputs [][Outputs]float32) {
		for row := range outputs {
			outputs[row] = [Outputs]float32{Sigmoid(outputs[row][0]) - float32(1-(group%2^row))}
		}
	}, Schedule{Epochs: 4, Batch: 8, Rate: 0.02})
}

func TestARowIsScoredInTheLightOfWhatIsShared(t *testing.T) {
	net := trained()
	for _, raining := range []float32{0, 1} {
		for _, indoors := range []float32{0, 1} {
			p := Sigmoid(net.Finish(net.Start(&weather{raining}), &outing{indoors: indoors})[0])
			if good := raining == indoors; good && p < 0.9 || !good && p > 0.1 {
				t.Errorf("raining %v, indoors %v: got %v", raining, indoors, p)
			}
		}
	}
}

func TestWeightsFollowTheirInputsNames(t *testing.T) {
	type changed struct {
		noise         [1]float32
		cost, indoors float32
	}
	net := trained()
	data, err := json.Marshal(net)
	var loaded Net[weather, changed]
	if err != nil || json.Unmarshal(data, &loaded) != nil {
		t.Fatal("the weights were not saved and loaded", err)
	}
	want := net.Finish(net.Start(&weather{1}), &outing{indoors: 1, noise: [2]float32{0.5}})[0]
	got := loaded.Finish(loaded.Start(&weather{1}), &changed{indoors: 1, cost: 9, noise: [1]float32{0.5}})[0]
	if math.Abs(float64(got-want)) > 0.01 {
		t.Errorf("got %v, want %v", got, want)
	}
	if want := []string{"cost", "noise[1]"}; !slices.Equal(loaded.Unfitted(), want) {
		t.Errorf("unfitted: got %q, want %q", loaded.Unfitted(), want)
	}
}

func TestKernelsAgreeWithTheirPlainTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	near := func(a, b units) bool {
		return slices.EqualFunc(a[:], b[:], func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-4 })
	}
	for n := range 9 {
		rows, inputs := make(layer, n+1), make([]float32, n)
		for i := range rows {
			for j := range width {
				rows[i][j] = float32(random.NormFloat64())
			}
		}
		for i := range inputs {
			inputs[i] = float32(random.NormFloat64())
		}
		var got, want units
		for _, floor := range []float32{0, unrectified} {
			feed(&got, rows.bias(), rows, inputs, floor)
			if feedPlain(&want, rows.bias(), rows, inputs, floor); !near(got, want) {
				t.Errorf("feeding %d inputs: got %v, want %v", n, got, want)
			}
		}
		twin := slices.Clone(rows)
		spread(rows, inputs, &want)
		if spreadPlain(twin, inputs, &want); !slices.EqualFunc(rows, twin, near) {
			t.Errorf("spreading over %d inputs: got %v, want %v", n, rows, twin)
		}
	}
}
