package transport

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// Items decodes a list's items one by one and passes each to Each, so that the whole response is never in memory.
type Items struct {
	Each func(jsontext.Value) error
	// IsPresent is true if the response had an items field, even if the field was null.
	IsPresent bool
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (list *Items) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	list.IsPresent = true
	if dec.PeekKind() == 'n' {
		return dec.SkipValue()
	}
	if token, err := dec.ReadToken(); err != nil || token.Kind() != '[' {
		return errors.Join(err, errors.New("the answer is not a list; check the server's address"))
	}
	for dec.PeekKind() != ']' {
		item, err := dec.ReadValue()
		if err == nil {
			err = list.Each(item)
		}
		if err != nil {
			return err
		}
	}
	_, err := dec.ReadToken()
	return err
}
