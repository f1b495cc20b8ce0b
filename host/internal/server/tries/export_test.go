package tries

// WatchForStop returns a channel that is closed when a later try has stopped the one that an entrant has under way.
func (d *Desk) WatchForStop(entrant string) <-chan struct{} {
	d.mu.Lock()
	defer d.mu.Unlock()
	stopped, v := make(chan struct{}), d.present[entrant]
	stop := v.stop
	v.stop = func(cause error) {
		stop(cause)
		close(stopped)
	}
	return stopped
}
