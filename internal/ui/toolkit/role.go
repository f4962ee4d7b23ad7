// Package toolkit describes UI toolkits as data: which of their functions,
// fields and types take handlers, lock controls and hand work around.
package toolkit

// A Role is a set of things that a function, a field or a type does.
type Role uint64

// The roles that a table can give. docs/uilock-toolkits.md describes each under its key.
const (
	Handler     Role = 1 << iota // takes a function that a tap or a key runs
	Dismissed                    // with Handler: the control is gone when it runs
	Menu                         // with Handler: the menu closes first, but can be opened again
	Shortcut                     // with Handler: it runs whatever covers the screen
	Filter                       // with Handler: it sees input before other handlers do
	Accelerator                  // gives a menu item a shortcut
	Poll                         // reports whether the control was activated
	Disable
	Enable
	IsDisabled
	IsEnabled
	Hide
	Show
	Cover  // shows something that takes the input
	Notice // with Cover: it is only a message
	Leave  // replaces or closes the screen
	Focus
	Screen // tells what is shown or focused
	Open   // adds a screen, so that two calls give two
	Append
	Clear
	Hop    // runs a function on the UI goroutine
	Loop   // handles events before it returns
	Start  // runs a function on another goroutine
	Timer  // with Start: after a delay
	Inline // calls a function at once
	Wrap   // returns its argument in another form
	Mute   // returns a context that delivers no events
	Mouse  // switches the mouse on
	Harmful
	Repeatable

	Control // a type that holds no other controls
	Porous  // a type of cover that lets clicks beside it through
	Input   // a type of message or event that the user causes
	Message // the type that an update function takes
	Command // the type of work that an update function returns

	// The rest belong to the standard library and x/sync.

	Load
	Store
	Swap
	CompareAndSwap
	TryLock
	Unlock
	Once
	Limit     // bounds the goroutines of a group
	Join      // waits for goroutines
	Stream    // with Join: receives one of a series of values
	Take      // receives what is ready
	Wait      // blocks
	Cancel    // calls off earlier work
	Cancelled // tells whether newer work has taken over
	Fails     // makes an error
)

// Has reports whether r includes any of the roles.
func (r Role) Has(roles Role) bool { return r&roles != 0 }

var keys = map[string]Role{
	"handlers": Handler, "dismissing": Handler | Dismissed, "menus": Handler | Menu,
	"shortcuts": Handler | Shortcut, "filters": Handler | Filter, "accelerators": Accelerator, "polls": Poll,
	"disable": Disable, "enable": Enable, "disabled": IsDisabled, "enabled": IsEnabled, "hide": Hide, "show": Show,
	"cover": Cover, "notices": Cover | Notice, "leave": Leave, "focus": Focus, "screen": Screen, "open": Open,
	"append": Append, "clear": Clear, "hops": Hop, "loops": Loop, "start": Start, "timers": Start | Timer,
	"inline": Inline, "wrappers": Wrap, "mute": Mute, "mouse": Mouse, "harmful": Harmful, "repeatable": Repeatable,
	"controls": Control, "porous": Porous, "inputs": Input, "messages": Message, "commands": Command,
}
