package uitest

import "testing"

// FuzzModel checks that whatever opens can be drawn, and is saved in a form that opens as the same model.
func FuzzModel(f *testing.F) {
	f.Add([]byte(`{"initial": "a", "states": ["b\"]", "a"], "transitions": [{"src": "a", "step": "<go>", "dest": ["b\"]"]}, {"src": "a", "step": "<go>", "dest": []}]}`))
	f.Add([]byte("\uFEFF{\r\n\"initial\": 1}"))
	f.Add([]byte(`{"initial": "a", "states": ["a"], "transitions": [`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parseModel(data)
		if err != nil {
			return
		}
		again, err := parseModel([]byte(m.JSON()))
		if err != nil {
			t.Fatalf("the saved form does not open: %v", err)
		}
		if again.JSON() != m.JSON() || again.Mermaid() != m.Mermaid() || again.DOT() != m.DOT() {
			t.Errorf("%s opens as %s", m.JSON(), again.JSON())
		}
	})
}
