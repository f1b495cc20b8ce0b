package check

const (
	MostMatches  = mostMatches
	WorkBudget   = workBudget
	BytesPerWork = bytesPerWork
)
