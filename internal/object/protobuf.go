package object

import (
	"errors"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// The field numbers below come from generated.proto in k8s.io/api/core/v1 and in apimachinery's meta/v1. The generated
// types are not used, because they would link the whole core API, slow down start-up, and decode fields that no rule
// reads. A test compares this decoder with the JSON decoder on a real server.

var errProtobuf = errors.New("a pod's protobuf is malformed")

// field is one field of a protobuf message.
type field struct {
	number protowire.Number
	n      uint64
	data   []byte
}

func (f field) text() string { return string(f.data) }

// integer reads an int32 or an int64, both of which are written with their sign extended.
func (f field) integer() int { return int(int64(f.n)) }

// generation treats 0 as unknown, to match JSON, which omits a zero.
func (f field) generation() Generation { return Generation{N: int64(f.n), Known: f.n != 0} }

// wire reads protobuf messages, and remembers whether any was malformed.
type wire struct {
	malformed bool
	// texts has one copy of each value that many pods repeat.
	texts map[string]string
}

// repeated is field.text for a value that many pods repeat, such as an image.
func (w *wire) repeated(f field) string {
	text, ok := w.texts[string(f.data)]
	if !ok {
		text = f.text()
		w.texts[text] = text
	}
	return text
}

func (w *wire) each(message []byte, visit func(field)) {
	for len(message) > 0 {
		number, kind, size := protowire.ConsumeTag(message)
		f := field{number: number}
		if size >= 0 {
			switch message = message[size:]; kind {
			case protowire.VarintType:
				f.n, size = protowire.ConsumeVarint(message)
			case protowire.BytesType:
				f.data, size = protowire.ConsumeBytes(message)
			default:
				size = protowire.ConsumeFieldValue(number, kind, message)
			}
		}
		if size < 0 {
			w.malformed = true
			return
		}
		message = message[size:]
		visit(f)
	}
}

// find returns one field of a message.
func (w *wire) find(message []byte, number protowire.Number) (found field) {
	w.each(message, func(f field) {
		if f.number == number {
			found = f
		}
	})
	return found
}

func (w *wire) timestamp(f field) Timestamp {
	if len(f.data) == 0 {
		return ""
	}
	return Timestamp(time.Unix(int64(w.find(f.data, 1).n), 0).UTC().Format(time.RFC3339))
}

// PodDecoder reads the pods of one list. The pods of a workload are neighbours in a list and are much alike, so they
// share their labels and conditions, which are never modified.
type PodDecoder struct {
	wire
	// labels and conditions collect those of the pod that is being read, and previous is the pod before it.
	labels     map[string]string
	conditions Conditions
	previous   *Object
}

// NewPodDecoder returns a decoder for one list.
func NewPodDecoder() *PodDecoder {
	return &PodDecoder{wire: wire{texts: map[string]string{}}, labels: map[string]string{}, previous: &Object{Pod: &Pod{}}}
}

// share gives a pod the collected labels and conditions, or the previous pod's if those are the same.
func (d *PodDecoder) share(o *Object) {
	o.Labels, o.Pod.Status.Conditions = d.previous.Labels, d.previous.Pod.Status.Conditions
	if !maps.Equal(d.labels, o.Labels) {
		o.Labels = maps.Clone(d.labels)
	}
	if !slices.Equal(d.conditions, o.Pod.Status.Conditions) {
		o.Pod.Status.Conditions = slices.Clone(d.conditions)
	}
	clear(d.labels)
	d.conditions, d.previous = d.conditions[:0], o
}

// Decode reads a pod's protobuf, and gives what the function Decode gives for its JSON when whole is not set.
func (d *PodDecoder) Decode(message []byte) (*Object, error) {
	w := &d.wire
	var meta []byte
	o := &Object{Pod: &Pod{}}
	w.each(message, func(f field) {
		switch f.number {
		case 1:
			meta = f.data
			w.each(f.data, func(f field) { d.meta(&o.Meta, f) })
		case 2:
			w.each(f.data, func(f field) { w.podSpec(&o.Pod.Spec, f) })
		case 3:
			w.each(f.data, func(f field) { d.podStatus(o.Pod, f) })
		}
	})
	d.share(o)
	if o.mayHaveNewImage() {
		var managed []managedFields
		w.each(meta, func(f field) {
			if f.number == 17 {
				managed = append(managed, managedFields{Time: w.timestamp(w.find(f.data, 4)), Fields: w.find(w.find(f.data, 7).data, 1).data})
			}
		})
		o.Pod.ImageWrittenAt = o.lastImageWrite(managed)
	}
	if o.mayBeHelmHook() {
		w.each(meta, func(f field) {
			if f.number == 12 && w.find(f.data, 1).text() == helmHook {
				o.Pod.helmHook = w.find(f.data, 2).text()
			}
		})
	}
	if w.malformed || o.Name == "" {
		return nil, errProtobuf
	}
	return o, nil
}

func (d *PodDecoder) meta(m *Meta, f field) {
	w := &d.wire
	switch f.number {
	case 1:
		m.Name = f.text()
	case 3:
		m.Namespace = w.repeated(f)
	case 5:
		m.UID = f.text()
	case 6:
		m.ResourceVersion = f.text()
	case 7:
		m.Generation = f.generation()
	case 8:
		m.Created = w.timestamp(f)
	case 9:
		m.Deleted = w.timestamp(f)
	case 10:
		m.GracePeriod = new(f.integer())
	case 11:
		d.labels[w.repeated(w.find(f.data, 1))] = w.repeated(w.find(f.data, 2))
	case 13:
		m.Owners = append(m.Owners, Owner{
			Kind: w.repeated(w.find(f.data, 1)), Name: w.repeated(w.find(f.data, 3)), UID: w.repeated(w.find(f.data, 4)),
			APIVersion: w.repeated(w.find(f.data, 5)), Controller: w.find(f.data, 6).n != 0,
		})
	case 14:
		m.Finalizers = append(m.Finalizers, f.text())
	}
}

func (w *wire) podSpec(s *PodSpec, f field) {
	switch f.number {
	case 1: // volume, volumeSource, persistentVolumeClaim, claimName
		if claim := w.find(w.find(w.find(f.data, 2).data, 10).data, 1).text(); claim != "" {
			s.PVCs = append(s.PVCs, claim)
		}
	case 2:
		s.Containers = append(s.Containers, w.container(f.data))
	case 3:
		s.RestartPolicy = w.repeated(f)
	case 4:
		s.GracePeriod = f.integer()
	case 20:
		s.InitContainers = append(s.InitContainers, w.container(f.data))
	case 28:
		s.ReadinessGates = append(s.ReadinessGates, ReadinessGate{w.find(f.data, 1).text()})
	}
}

func (w *wire) container(message []byte) (c Container) {
	w.each(message, func(f field) {
		switch f.number {
		case 1:
			c.Name = w.repeated(f)
		case 2:
			c.Image = w.repeated(f)
		case 11:
			c.ReadinessProbe = &struct{}{}
		case 24:
			c.RestartPolicy = f.text()
		}
	})
	return c
}

func (d *PodDecoder) podStatus(p *Pod, f field) {
	w := &d.wire
	switch s := &p.Status; f.number {
	case 1:
		s.Phase = w.repeated(f)
	case 2:
		d.conditions = append(d.conditions, w.condition(f.data))
	case 3:
		s.Message = f.text()
	case 4:
		s.Reason = f.text()
	case 8:
		s.Containers = append(s.Containers, w.containerStatus(f.data))
	case 10:
		s.InitContainers = append(s.InitContainers, w.containerStatus(f.data))
	case 17:
		s.Observed = f.generation()
	}
}

func (w *wire) condition(message []byte) (c Condition) {
	w.each(message, func(f field) {
		switch f.number {
		case 1:
			c.Type = w.repeated(f)
		case 2:
			c.Status = w.repeated(f)
		case 5:
			c.Reason = w.repeated(f)
		case 6:
			c.Message = f.text()
		case 7:
			c.Observed = f.generation()
		}
	})
	return c
}

func (w *wire) containerStatus(message []byte) (c ContainerStatus) {
	w.each(message, func(f field) {
		switch f.number {
		case 1:
			c.Name = w.repeated(f)
		case 2:
			c.State = w.state(f.data)
		case 3:
			c.Last = w.state(f.data)
		case 4:
			c.Ready = f.n != 0
		case 5:
			c.Restarts = f.integer()
		case 6:
			c.Image = w.repeated(f)
		case 7:
			c.ImageID = w.repeated(f)
		}
	})
	return c
}

func (w *wire) state(message []byte) (s ContainerState) {
	w.each(message, func(f field) {
		switch f.number {
		case 1:
			s.Waiting = &Waiting{Reason: w.find(f.data, 1).text(), Message: w.find(f.data, 2).text()}
		case 2:
			s.Running = &Running{StartedAt: w.timestamp(w.find(f.data, 1))}
		case 3:
			s.Terminated = &Termination{
				ExitCode: w.find(f.data, 1).integer(), Reason: w.find(f.data, 3).text(), Message: w.find(f.data, 4).text(),
				StartedAt: w.timestamp(w.find(f.data, 5)), FinishedAt: w.timestamp(w.find(f.data, 6)),
			}
		}
	})
	return s
}

// DecodeListMeta reads a list's resource version, and the token for its next page, from protobuf.
func DecodeListMeta(message []byte) (version, next string) {
	var w wire
	return w.find(message, 2).text(), w.find(message, 3).text()
}
