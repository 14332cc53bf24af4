package budget

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
)

var errNoList = errors.New("the reply has no list")

// EachItem decodes one item at a time of the list that is a JSON object's member of the given name. It returns the other members.
func EachItem[T any](page *Page, reply io.Reader, name string, visit func(T) error) (map[string]json.RawMessage, error) {
	decoder := json.NewDecoder(reply)
	if opening, err := decoder.Token(); opening != json.Delim('{') {
		return nil, cmp.Or(err, errNoList)
	}
	others, found := map[string]json.RawMessage{}, false
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		if key, _ := token.(string); key == name && !found {
			found, err = true, eachElement(page, decoder, visit)
		} else {
			var value json.RawMessage
			err = decoder.Decode(&value)
			others[key] = value
		}
		if err != nil {
			return nil, err
		}
	}
	// A reply that was cut off must not pass for a short list.
	if _, err := decoder.Token(); err != nil {
		return nil, err
	} else if !found {
		return nil, errNoList
	}
	return others, nil
}

func eachElement[T any](page *Page, decoder *json.Decoder, visit func(T) error) error {
	if opening, err := decoder.Token(); err != nil || opening == nil {
		return err
	} else if opening != json.Delim('[') {
		return errNoList
	}
	before := page.body.cost
	for decoder.More() {
		var item T
		if err := decoder.Decode(&item); err != nil {
			return err
		}
		if err := visit(item); err != nil {
			return err
		}
		page.body.cost = before
	}
	_, err := decoder.Token()
	return err
}
