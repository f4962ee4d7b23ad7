package leads

func first(tries []func() int) int {
	answers := make(chan int, len(tries))
	for _, try := range tries {
		go func() { answers <- try() }()
	}
	return <-answers // lead `first blocks for ever receiving from answers`
}

func Serve(listen func() error, accept func() error) error {
	failed := make(chan error)
	go func() { failed <- accept() }() // lead `blocks for ever sending on failed`
	if err := listen(); err != nil {
		return err
	}
	return <-failed
}

func Listeners(plain, secure bool, serve func() error) error {
	ended := make(chan error, 2)
	if plain {
		go func() { ended <- serve() }()
	}
	if secure {
		go func() { ended <- serve() }()
	}
	return <-ended // lead `blocks for ever receiving from ended`
}
