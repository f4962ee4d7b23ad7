//line ../elsewhere/lined.y:1

// Package lined has its order test beside it, wherever its //line comment points.
package lined

type Lamp struct{ level, colour int }

func (l *Lamp) SetLevel(level int) { l.level = level }
func (l *Lamp) SetScene(scene int) { l.level, l.colour = scene, scene }
