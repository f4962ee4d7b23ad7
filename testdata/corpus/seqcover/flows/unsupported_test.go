package flows

//seqvet:flow (*Service).Search // want `has no contract yet; run seqvet -fix`

//seqvet:flow Service.Retry // want `no contract can be drafted for Service.Retry: its loop \(for range 3\) .* move retries and paging into the partner`

//seqvet:flow Service.Streams // want `it calls stream.Recv on a partner's reply`

//seqvet:flow Service.Branches // want `its path depends on req.Limit % 2 == 0`

//seqvet:flow Service.Forgets // want `it does not wait for a goroutine that calls Rates.Get;`

//seqvet:flow Service.Sends // want `it sends rate through the channel to;`

//seqvet:flow Service.CallsBack // want `Rates.Get is called in a function that is passed to s.Geo.Each`

//seqvet:flow Service.Stops // want `it leaves its loop over keys before the end`

//seqvet:flow Generic // want `Generic is generic`

//seqvet:flow Service.Jumps // want `in its helper Service.again, it jumps with goto start;`

//seqvet:flow Service.Selects // want `its select \(key := <-keys, or default\) makes its path depend on timing`

//seqvet:flow Service.Caches // want `its path depends on ok \(rate, ok := cache\[key\]\),`

//seqvet:flow Service.Panics // want `it reaches panic\("not yet"\) on this path`

//seqvet:flow Service.Iterates // want `its loop \(for range keys\)`

//seqvet:flow Indirect // want `it calls \(\*rates\).Get through a pointer to a partner`

//seqvet:flow Assembly // want `it has no body in Go`

//seqvet:flow Alias.Sorts // want `has no contract yet`
