package object

import (
	"strings"

	"github.com/go-json-experiment/json"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// Status is the part of a status that the API conventions give every kind.
type Status struct {
	Observed   Generation
	Conditions Conditions
	Phase      string
}

// Status reads the conventional part of the object's status. What is malformed reads as missing.
func (o *Object) Status() Status {
	if o.Pod != nil {
		s := &o.Pod.Status
		return Status{Observed: s.Observed, Conditions: s.Conditions, Phase: s.Phase}
	}
	view, _ := As[struct {
		Status Status `json:"status"`
	}](o)
	for i := range view.Status.Conditions {
		if c := &view.Status.Conditions[i]; c.of == nil {
			c.of = o
		}
	}
	return view.Status
}

// usualStatus is a status whose fields have the types that the API conventions give them.
type usualStatus struct {
	Observed   Generation `json:"observedGeneration"`
	Phase      string     `json:"phase"`
	Conditions []struct {
		Condition
		Updated      string `json:"lastUpdateTime"`
		Transitioned string `json:"lastTransitionTime"`
	} `json:"conditions"`
}

// UnmarshalJSON implements json.Unmarshaler. Only an unusual status is decoded into maps, which is several times slower.
func (s *Status) UnmarshalJSON(data []byte) error {
	var usual usualStatus
	if json.Unmarshal(data, &usual, Tolerant()) == nil {
		conditions := make(Conditions, len(usual.Conditions))
		for i, c := range usual.Conditions {
			conditions[i] = c.Condition
			conditions[i].Changed = Timestamp(max(c.Updated, c.Transitioned))
		}
		*s = Status{Observed: usual.Observed, Phase: usual.Phase, Conditions: conditions.newestOfEachType()}
		return nil
	}
	var status Value
	err := kjson.Unmarshal(data, &status.v)
	*s = Status{
		Observed:   ParseGeneration(status.Key("observedGeneration").Text()),
		Conditions: ConditionsOf(status.Key("conditions")),
		Phase:      status.Key("phase").Text(),
	}
	return err
}

// Condition is one entry of a list of conditions.
type Condition struct {
	Type     string     `json:"type"`
	Status   string     `json:"status"`
	Reason   string     `json:"reason"`
	Message  string     `json:"message"`
	Observed Generation `json:"observedGeneration"`
	// Changed is lastUpdateTime where the kind has one, and else lastTransitionTime. It is not read for pods.
	Changed Timestamp `json:"-"`

	// of is the object that the condition belongs to, if known. SafeMessage hides that object's secrets.
	of *Object
}

// About returns a copy of the condition that belongs to o, so that SafeMessage hides o's secrets.
func (c Condition) About(o *Object) Condition {
	c.of = o
	return c
}

// SafeMessage is the message as it may be shown.
func (c Condition) SafeMessage() string { return c.of.Quote(c.Message) }

// Why is the message and then the reason, as in "renew it (Expired)".
func (c Condition) Why() string {
	if c.Message == "" || c.Reason == "" {
		return c.SafeMessage() + c.Reason
	}
	return c.SafeMessage() + " (" + c.Reason + ")"
}

// True reports whether the status is True, in any letter case.
func (c Condition) True() bool { return strings.EqualFold(c.Status, "True") }

// False reports whether the status is False, in any letter case.
func (c Condition) False() bool { return strings.EqualFold(c.Status, "False") }

// String gives the condition with its reason and message, as in "Ready=False (Expired: renew it)".
func (c Condition) String() string {
	text := c.Type + "=" + c.Status
	if why := strings.Trim(c.Reason+": "+c.SafeMessage(), ": "); why != "" {
		text += " (" + why + ")"
	}
	return text
}

// Conditions is a list of conditions with one entry for each type.
type Conditions []Condition

// ConditionsOf reads a list of conditions, or a map of them by type.
func ConditionsOf(field Value) Conditions {
	var list Conditions
	add := func(kind string, entry Value) {
		list = append(list, Condition{
			Type: kind, Status: entry.Key("status").Text(), Reason: entry.Key("reason").Text(),
			Message: entry.Key("message").Text(), Observed: ParseGeneration(entry.Key("observedGeneration").Text()),
			Changed: Timestamp(max(entry.Key("lastUpdateTime").Text(), entry.Key("lastTransitionTime").Text())),
		})
	}
	for _, entry := range field.List() {
		add(entry.Key("type").Text(), entry)
	}
	for _, kind := range field.Keys() {
		add(kind, field.Key(kind))
	}
	return list.newestOfEachType()
}

// newestOfEachType drops the older entries of an operator that keeps a history, and entries with no type. It reuses the
// list's memory.
func (list Conditions) newestOfEachType() Conditions {
	kept, position := list[:0], map[string]int{}
	for _, c := range list {
		kind := strings.ToLower(c.Type)
		i, repeated := position[kind]
		switch {
		case kind == "":
		case !repeated:
			position[kind] = len(kept)
			kept = append(kept, c)
		case c.Changed >= kept[i].Changed:
			kept[i] = c
		}
	}
	return kept
}

// Get returns the condition of that type, in any letter case. A missing condition has an empty Type.
func (list Conditions) Get(kind string) Condition {
	for _, c := range list {
		if strings.EqualFold(c.Type, kind) {
			return c
		}
	}
	return Condition{}
}
