package learner

// Group is the processes that train one model together, each with a Learner. All make the same calls in the same
// order. After a failure every call returns at once, and the caller must ask the group for the error.
//
// The arguments named parts give the length of each rank's part of a slice, in the order of the ranks.
type Group interface {
	Rank() int
	Size() int
	// StartExchange sends each rank its part of send, and fills each part of receive from that rank.
	// It goes on in the background until Wait.
	StartExchange(send []float32, sendParts []int32, receive []float32, receiveParts []int32)
	Wait()
	// Gather fills each part of x from the same part of that rank's x.
	Gather(x []float32, parts []int32)
	// Sum replaces each element by its sum over the ranks.
	Sum(x []float64)
}
