package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// keepMemoryLow gives back what starting up left behind. From then on the heap is mostly an index that stays and holds few
// pointers, so collecting early is cheap, where Go would let it double first.
func keepMemoryLow() {
	debug.FreeOSMemory()
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
}

// paceCollector runs again after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthAllowed(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}

// growthAllowed is in percent. A small heap gets more room, or it would be collected at every other turn.
func growthAllowed(live uint64) int {
	const unnoticed, least, most = 16 << 20, 15, 200
	return min(max(int(100*unnoticed/max(live, 1))-100, least), most)
}
