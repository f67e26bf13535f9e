package neural

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// values views a struct of inputs as a vector. No Net exists whose structs names has not checked.
func values[T any](inputs *T) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(inputs)), unsafe.Sizeof(*inputs)/unsafe.Sizeof(float32(0)))
}

// names lists the inputs of a type in memory order, such as "own.counts[1]".
func names(t reflect.Type, path string) (found []string) {
	switch t.Kind() {
	case reflect.Float32:
		return []string{strings.TrimPrefix(path, ".")}
	case reflect.Array:
		for i := range t.Len() {
			found = append(found, names(t.Elem(), fmt.Sprintf("%s[%d]", path, i))...)
		}
	case reflect.Struct:
		for field := range t.Fields() {
			found = append(found, names(field.Type, path+"."+field.Name)...)
		}
	default:
		panic(fmt.Sprintf("the input %s is a %s, not a float32", path, t))
	}
	if uintptr(len(found))*unsafe.Sizeof(float32(0)) != t.Size() {
		panic(fmt.Sprintf("the inputs in %s are padded", t))
	}
	return found
}

func inputNames[Shared, Row any]() []string {
	return slices.Concat(names(reflect.TypeFor[Shared](), "shared"), names(reflect.TypeFor[Row](), ""))
}

func blank[Shared, Row any]() *Net[Shared, Row] {
	return &Net[Shared, Row]{first: make(layer, len(inputNames[Shared, Row]())+1), second: make(layer, width+1), last: make(layer, width+1)}
}

type saved struct {
	Inputs map[string]units
	Bias   units
	Hidden [width + 1]units
	Output [width + 1][Outputs]float32
}

func rounded(row units) units {
	const steps = 1e4
	for i, w := range row {
		row[i] = float32(math.Round(float64(w)*steps) / steps)
	}
	return row
}

// MarshalJSON keys the first layer's weights by input name.
func (n Net[Shared, Row]) MarshalJSON() ([]byte, error) {
	if n.first == nil {
		return []byte("null"), nil
	}
	s := saved{Inputs: map[string]units{}, Bias: rounded(*n.first.bias())}
	for i, name := range inputNames[Shared, Row]() {
		s.Inputs[name] = rounded(n.first[i])
	}
	for i := range s.Hidden {
		output := rounded(n.last[i])
		s.Hidden[i], s.Output[i] = rounded(n.second[i]), [Outputs]float32(output[:])
	}
	return json.Marshal(s)
}

// UnmarshalJSON matches weights to inputs by name. Unfitted lists those that found no match.
func (n *Net[Shared, Row]) UnmarshalJSON(data []byte) error {
	var s saved
	if err := json.Unmarshal(data, &s); err != nil {
		return err
	}
	*n = *blank[Shared, Row]()
	for i, name := range inputNames[Shared, Row]() {
		row, fitted := s.Inputs[name]
		if n.first[i] = row; !fitted {
			n.unfitted = append(n.unfitted, name)
		}
		delete(s.Inputs, name)
	}
	n.unfitted = append(n.unfitted, slices.Sorted(maps.Keys(s.Inputs))...)
	*n.first.bias() = s.Bias
	for i := range s.Hidden {
		n.second[i] = s.Hidden[i]
		copy(n.last[i][:], s.Output[i][:])
	}
	return nil
}

// Unfitted names the inputs that were added or removed since the weights were saved. Any calls for a refit.
func (n *Net[Shared, Row]) Unfitted() []string { return n.unfitted }
