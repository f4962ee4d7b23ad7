package lined

//seqvet:order Lamp // want `Lamp has no order test yet`
