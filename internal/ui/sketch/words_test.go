package sketch

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"PlaceOrder": "place order", "postHTTPForm": "post http form", "save_2nd": "save nd", "URL": "url", "": "", "größeÄndern": "größe ändern",
	} {
		if got := strings.Join(Words(name), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestMeaning(t *testing.T) {
	for want, names := range map[meaning]string{
		{harm: Grave, blame: Grave}:               "Charge doSend onSubmit validateAndPublish SignUp confirmOrder runDeploy",
		{harm: Strong, blame: Strong}:             "CreateOrder CheckOut",
		{harm: Strong, blame: Mild}:               "ToggleSync",
		{harm: Weak, blame: Weak}:                 "AddRow sendRequest postJSON createClient",
		{harm: Weak, blame: Mild}:                 "ApplyPatch startBackup",
		{harm: Mild, blame: Mild, excuses: Grave}: "DeleteRow SetVolume ConfirmResize",
		{harm: Mild}:                              "Exec WriteText",
		{read: true}:                              "Cache.Save EventBus.Publish GetOrder fetchPosts MarkRead SaveSettings ExecuteQuery OrderHistory CreateSession",
		{}:                                        "Reindex Sender Postpone",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := meaningOfMember(name); got != want {
				t.Errorf("meaningOfMember(%q) = %+v, want %+v", name, got, want)
			}
		}
	}
}
